FC_SOURCES += tools/fc/template/built_in.c tools/fc/template/template.c tools/fc/template/template.h
