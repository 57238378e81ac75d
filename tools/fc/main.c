/* hpfrt-fc: the command line. It is a compiler's, so whatever is not ours is passed on in order. */
#include "base/settings.h"
#include "parse/syntax.h"
#include "print/listing.h"
#include "process.h"
#include "read/read.h"
#include "template/template.h"
#include "translate.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "usage: hpfrt-fc [options] FILE...\n"
    "\n"
    "Compile Fortran with HPF or XcalableMP directives into a parallel program. Other options\n"
    "go to the compiler.\n"
    "\n"
    "  --emit                keep the translation of NAME.f90 as NAME.hpf.f90\n"
    "  --listing[=json]      write NAME.lst or NAME.json: what became of each loop, and why\n"
    "  --fallback=all        run every statement slowly, on whole copies or single elements\n"
    "  --fallback=error      refuse a program that needs a whole copy outside input and output\n"
    "  --nest=SET            what surrounds each parallel nest: serial (nothing), openmp, or for "
    "a\n"
    "                        GPU openacc or target; any other word names a file with a template\n"
    "  --print-nest          print that template, and stop\n"
    "  --no-queue            run each nest at once, so that none are fused or tiled\n"
    "  --serial              build a plain serial program from the same source\n"
    "  --translate-only      stop before compiling; implies --emit\n";

#define FIXED_ENDINGS "f F for FOR ftn FTN fpp FPP f77 hpf"

enum { MOST_WORDS = 1 << 16 };

typedef struct {
    const char *word[MOST_WORDS];
    int count;
} word_list;

static word_list command, preprocessing, folders;
static bool emits, compiles = true, links = true, has_inputs;
static bool prints_nest, asks_for_openacc;
static const char *listing, *form, *preprocesses, *nest;

static _Noreturn void refuse(const char *what, const char *word)
{
    fprintf(stderr, "hpfrt-fc: %s%s\n", what, word);
    exit(2);
}

static void add(word_list *to, const char *word)
{
    if (to->count == MOST_WORDS - 1)
        refuse("the command line is too long", "");
    to->word[to->count++] = word;
}

static bool starts_with(const char *word, const char *start)
{
    return strncmp(word, start, strlen(start)) == 0;
}

static bool take_own_option(const char *word)
{
    if (same(word, "--help")) {
        fputs(usage, stdout);
        exit(0);
    } else if (is_among(word, "--emit --translate-only")) {
        emits = true;
        compiles &= same(word, "--emit");
    } else if (is_among(word, "--listing --listing=json")) {
        listing = word;
    } else if (is_among(word, "--fallback=all --fallback=error")) {
        settings.fallback = same(word, "--fallback=all") ? FALLBACK_ALL : FALLBACK_ERROR;
    } else if (same(word, "--no-queue")) {
        settings.no_queue = true;
    } else if (same(word, "--serial")) {
        settings.serial = true;
    } else if (starts_with(word, "--nest=") && word[strlen("--nest=")]) {
        nest = word + strlen("--nest=");
    } else if (same(word, "-xacc")) {
        asks_for_openacc = true;
    } else if (same(word, "--print-nest")) {
        prints_nest = true;
    } else if (starts_with(word, "--nest") || starts_with(word, "--fallback") ||
               starts_with(word, "--listing")) {
        refuse("see --help for the values of ", word);
    } else {
        return false;
    }
    return true;
}

/* The options about the source's form, which the translation no longer has. */
static bool take_form_option(const char *word)
{
    if (is_among(word, "-ffixed-form -ffree-form"))
        form = word;
    else if (is_among(word, "-cpp -nocpp"))
        preprocesses = word;
    else if (starts_with(word, "-ffixed-line-length-"))
        settings.fixed_line_length = (int)(strtol(strrchr(word, '-') + 1, NULL, 10) % 100000);
    else
        return starts_with(word, "-ffree-line-length-") || starts_with(word, "-std=") ||
               starts_with(word, "-pedantic");
    if (settings.fixed_line_length != 0 && settings.fixed_line_length < 7)
        refuse("a line needs over 6 columns: ", word);
    return true;
}

static void note_compiler_option(const char *word, const char *value)
{
    static bool keeps_double;

    if (starts_with(word, "-I"))
        add(&folders, value);
    if (starts_with(word, "-J"))
        settings.module_folder = value;
    if (word[1] && strchr("IDU", word[1]))
        add(&preprocessing, format("-%c%s", word[1], value));
    links &= !is_among(word, "-c -S -E -fsyntax-only");
    asks_for_openacc |= same(word, "-fopenacc");
    settings.quiet |= same(word, "-w");
    settings.integer_kind = same(word, "-fdefault-integer-8") ? 8 : settings.integer_kind;
    settings.real_kind = same(word, "-fdefault-real-8") ? 8 : settings.real_kind;
    keeps_double |= same(word, "-fdefault-double-8");
    settings.double_kind = keeps_double ? 8 : 2 * settings.real_kind;
    if (starts_with(word, "-freal-") || starts_with(word, "-finteger-") ||
        starts_with(word, "-fcoarray") ||
        is_among(word, "-fdefault-real-10 -fdefault-real-16 -fno-automatic -x"))
        refuse("this option is not supported: ", word);
}

static const char *ending_of(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

static const source_file *load_source(const char *path, const char *folder)
{
    const char *ending = ending_of(path);
    const bool is_preprocessed =
        preprocesses ? same(preprocesses, "-cpp") : ending[0] == 'F' || same(ending, "fpp");
    const char *plain = format("%s/preprocessed", folder),
               *words[MOST_WORDS + 8] = {HPF_MPIFC, "-E", "-cpp", path, "-o", plain};

    if (access(path, R_OK) != 0)
        fail((position){0}, "cannot read %s", path);
    memcpy(&words[6], preprocessing.word, (size_t)preprocessing.count * sizeof *words);
    if (is_preprocessed && run_command(words) != 0)
        exit(1);
    source_file *source = load_file(is_preprocessed ? plain : path);
    if (!source)
        fail((position){0}, "cannot read %s", path);
    source->path = path;
    return source;
}

static void check_c_source(const char *path)
{
    const source_file *file = is_among(ending_of(path), "c cc cpp") ? load_file(path) : NULL;

    for (int n = 0; file && n < file->lines.count; n++)
        refuse_xmp_for_c(file->lines.item[n], (position){file, n + 1, 1});
}

static const char *folder_for(int place)
{
    return format("%s/%d", scratch_folder(), place);
}

static translation *open_translation(int place)
{
    const char *path = command.word[place];
    translation *file = NEW(translation);

    mkdir(folder_for(place), S_IRWXU);
    file->source = load_source(path, folder_for(place));
    file->is_fixed = form ? same(form, "-ffixed-form") : is_among(ending_of(path), FIXED_ENDINGS);
    return file;
}

/* The translation has its source's name, in a folder of its own, so the object gets that name. */
static void finish_translation(const translation *file, int place)
{
    const char *path = command.word[place], *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *stem = copy_text(name, strlen(name) - strlen(ending_of(name)) - 1);
    const text fortran = write_translation(file);

    command.word[place] = format("%s/%s.f90", folder_for(place), stem);
    store_file(command.word[place], &fortran);
    /* So that `i > 1 .and. a(i - 1) > 0` does not check a subscript that it has ruled out. */
    if (file->units.count > 0 && ((const unit *)file->units.item[0])->is_xmp)
        add(&command, "-ffrontend-optimize");
    if (emits)
        store_file(format("%s.hpf.f90", stem), &fortran);
    if (listing)
        write_listing(format("%s.%s", stem, strchr(listing, '=') ? "json" : "lst"), file->source,
                      strchr(listing, '='));
    if (slash)
        add(&command, copy_text(format("-I%s", path), (size_t)(name - path) + 2));
}

/* In the folder where it was built, it uses the libraries built there. */
static void add_runtime(void)
{
    char *self = realpath("/proc/self/exe", NULL);
    const char *top = self ? format("%s/../..", dirname(self)) : "";
    const bool is_in_build = access(format("%s/lib/fc/hpfrt_fc.mod", top), R_OK) == 0;
    const char *libraries = is_in_build ? format("%s/.libs", top) : HPF_LIBDIR;
    const char *words[] = {"-std=legacy", "-ffree-line-length-none", "-Wno-surprising",
                           "-Wno-unused-dummy-argument",
                           format("-I%s", is_in_build ? format("%s/lib/fc", top) : HPF_MODULE_DIR)};
    const char *linking[] = {
        "-rdynamic", format("-L%s", libraries), "-Xlinker",   "-rpath", "-Xlinker",
        libraries,   "-Wl,--as-needed",         "-lhpfrt_fc", "-lhpfrt"};

    for (size_t n = 0; n < sizeof words / sizeof *words; n++)
        add(&command, words[n]);
    for (size_t n = 0; links && has_inputs && n < sizeof linking / sizeof *linking; n++)
        add(&command, linking[n]);
    free(self);
}

/* They come first, so that the command's own prevail. */
static void add_template_options(void)
{
    const int count = directive_set.options.count, old = command.count;

    for (int n = 0; n < count; n++)
        add(&command, NULL);
    memmove(&command.word[1 + count], &command.word[1], (size_t)(old - 1) * sizeof *command.word);
    FOR_EACH(const char, option, directive_set.options)
        command.word[1 + option_at] = option;
}

int main(int argc, char **argv)
{
    static int sources[MOST_WORDS], source_count;
    static list files;

    if (argc < 2)
        refuse("no input files; see ", "--help");
    add(&command, HPF_MPIFC);
    for (int n = 1; n < argc; n++) {
        const char *word = argv[n];
        const bool has_value =
            is_among(word, "-o -I -J -D -U -L -l -MF -MT -MQ -Xlinker -include -isystem") &&
            n + 1 < argc;
        if (take_own_option(word) || take_form_option(word))
            continue;
        if (word[0] == '-')
            note_compiler_option(word, has_value ? argv[n + 1] : word + (word[1] ? 2 : 1));
        else if (is_among(ending_of(word), FIXED_ENDINGS " f90 F90 f95 F95 f03 F03 f08 F08"))
            sources[source_count++] = command.count;
        has_inputs |= word[0] != '-';
        add(&command, word);
        if (has_value)
            add(&command, argv[++n]);
    }
    settings.include_folders = folders.word;
    if (setjmp(on_failure))
        return 1;
    load_template(settings.serial    ? "serial"
                  : nest             ? nest
                  : asks_for_openacc ? "openacc"
                                     : "serial");
    if (prints_nest) {
        FOR_EACH(const char, line, directive_set.source->lines)
            puts(line);
        return 0;
    }
    for (int n = 1; n < command.count; n++)
        check_c_source(command.word[n]);
    for (int n = 0; n < source_count; n++)
        list_add(&files, open_translation(sources[n]));
    read_translations(&files);
    FOR_EACH(const translation, file, files)
        finish_translation(file, sources[file_at]);
    add_runtime();
    add_template_options();
    return compiles ? run_command(command.word) : 0;
}
