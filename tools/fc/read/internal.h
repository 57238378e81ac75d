/* The steps between a file's lines and a statement's tokens. */
#ifndef FC_READ_INTERNAL_H
#define FC_READ_INTERNAL_H

#include "read/read.h"

/* A statement's characters, without comments and in lower case, and where each comes from. */
typedef struct {
    text characters;
    position *at;
    size_t room;
} located_text;

void located_add(located_text *to, char character, position at);

/* Blanks mean nothing in fixed form. Put them where free form needs them, and nowhere else. */
void respace(const located_text *from, located_text *to);

token *tokenise(const located_text *statement);

#endif
