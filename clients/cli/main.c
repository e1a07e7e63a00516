/* refshot: the command line, its help, and which command runs. */
#include "clients/cli/command.h"
#include "clients/cli/terminal.h"
#include "engine/input/version.h"
#include "engine/input/words.h"

#define DAEMON_FLAGS "server token data json"

typedef struct {
    const char *name, *argument, *help; /* a switch has no argument */
    const char *const *choices;
    const char *only_for; /* the command, where another has a flag of the same name */
} Flag;

/* Besides those that stand for shot fields. */
static const Flag flags[] = {
    {"server", "URL", "the daemon to use (REFSHOT_SERVER); without one, a private daemon runs"},
    {"token", "TOKEN", "for that daemon; better as REFSHOT_TOKEN"},
    {"data", "DIR", "the private daemon's store; without it, nothing is kept"},
    {"root", "DIR", "where a map's files may lie, if not in its own folder (REFSHOT_ROOT)"},
    {"json", "", "print the result as JSON"},
    {"output", "PATH", "where to write; -o for short"},
    {"format", "NAME", "png, raw, npy, json, tar or gs; by default, as the output's name ends",
     .only_for = "shot"},
    {"step", "N", "from 0 to the map's last"},
    {"screenshot", "FILE", "save the emulator's own screenshot, which is no reference"},
    {"all", "", "list uploads, copies, palette loads and read-backs too"},
    {"kind", "LIST", "only these: draw, upload, copy, palette, readback"},
    {"draw", "N", "only this draw, with its registers"},
    {"address", "BLOCK", "only what reads or writes this block"},
    {"format", "NAME", "only what uses this format, such as PSMT4", .only_for = "draws"},
    {"register", "TEST", "only where this holds, such as TEX0.TBP0=14000; may be repeated"},
    {"rect", "X,Y,W,H", "only what reaches this part of the picture"},
    {"vertices", "", "with each draw's registers and vertices"},
    {"offset", "N", "B's step n + N is A's step n; by default it is found"},
    {"position-tolerance", "PX", "let vertices be this many pixels off"},
    {"color-tolerance", "N", "and their colour, alpha and fog this many levels"},
    {"texel-tolerance", "N", "and their texture coordinates this many texels"},
    {"z-tolerance", "N", "and their Z this much"},
    {"from", "N", "the first step"},
    {"to", "N", "the last"},
    {"update", "", "make the changed and new shots the references"},
    {"allow-missing", "", "with --update, even those whose maps lack a texture"},
    {"filter", "TEXT", "only the shots whose names hold this, or match it as a glob"},
    {"shard", "I/N", "only the Ith of N shares, from 1"},
    {"jobs", "N", "shots at once (one for each core)"},
    {"junit", "FILE", "write a JUnit XML report"},
    {"markdown", "FILE", "write a summary for a pull request"},
    {"html", "FILE", "write a page with the pictures"},
    {"store", "", "keep references in the daemon's store, under the suite's name"},
    {"project", "NAME", "the same, under this name"},
    {"branch", "NAME", "go by this name alone, and not by git's history (REFSHOT_BRANCH)"},
    {"commit", "ID", "likewise (REFSHOT_COMMIT)"},
    {"trunk", "NAME", "(REFSHOT_TRUNK, or the CI's default branch, origin/HEAD, main or master)"},
    {"build", "ID", "joins the shards of a CI build (REFSHOT_BUILD, or what the CI says)"},
    {"wait", "SECONDS", "for the build's shards and its review"},
    {"cause", "TEXT", "only the shots whose cause holds this"},
    {"comment", "TEXT", "for the history"},
    {"run", "ID", "a run in the store"},
    {"orphans", "", "remove the references that the run found orphaned"},
    {"force", "", "overwrite what main has changed too"},
    {"dry-run", "", "only say what would be done"},
    {"keep", "N", "in the store: delete all but each branch's newest N runs"},
    {"threshold", "T", "count as pixelmatch does; from 0 to 1"},
    {"include-aa", "", "with --threshold, count anti-aliased pixels too"},
    {"tolerance", "N", "let each channel differ by this much"},
    {"max-pixels", "N", "let this many pixels differ"},
    {"max-share", "S", "or this share of them, from 0 to 1"},
    {"mask", "X,Y,W,H", "leave this rectangle out; may be repeated"},
};

typedef struct {
    const char *name, *words;
    size_t least, most;
    Command *run;
    const char *flags, *help, *examples;
    FieldGroup fields;
} Entry;

static const Entry commands[] = {
    {"shot", "MAP", 1, 1, command_shot, "output root format " DAEMON_FLAGS,
     "Draw a map: a file, or a name that the daemon knows",
     "  refshot shot field -o field.png\n  refshot shot level.glb --camera top --buffer depth -o "
     "depth.npy",
     FIELDS_USUAL | FIELDS_MOMENT | FIELDS_BUFFER},
    {"check", "SUITE", 1, 1, command_check,
     "update allow-missing root filter shard jobs output junit markdown html store project branch "
     "commit trunk build " DAEMON_FLAGS,
     "Compare a suite's shots with their references",
     "  refshot check suite.json --update\n  refshot check suite.json --junit shots.xml\n"
     "  refshot check suite.json --server http://shots:8152 --store"},
    {"status", "SUITE | --project NAME --build ID", 0, 1, command_status,
     "output junit markdown html store project build run wait " DAEMON_FLAGS,
     "Report on all the shards of a check, drawing nothing",
     "  refshot status suite.json --output downloads --html report.html\n  refshot status "
     "--project demo --build 812 --wait 3600"},
    {"approve", "SUITE | --run ID [NAME...]", 0, SIZE_MAX, command_approve,
     "filter shard output run project build cause comment orphans dry-run " DAEMON_FLAGS,
     "Make the last check's pictures the references, drawing nothing",
     "  refshot approve suite.json --filter 'town*'\n  refshot approve --server http://shots:8152 "
     "--run 12\n  refshot approve --project demo --build 812 --cause 'the camera moved'"},
    {"reject", "--run ID [NAME...]", 0, SIZE_MAX, command_reject,
     "run project build cause comment dry-run " DAEMON_FLAGS, "Mark a run's changes as wrong",
     "  refshot reject --run 12 gate"},
    {"undo", "--run ID [NAME...]", 0, SIZE_MAX, command_undo,
     "run project build cause comment dry-run " DAEMON_FLAGS, "Take back approvals and rejections",
     "  refshot undo --run 12"},
    {"promote", "--project NAME --branch NAME [NAME...]", 0, SIZE_MAX, command_promote,
     "project branch force dry-run " DAEMON_FLAGS, "Move a branch's references to main",
     "  refshot promote --project demo --branch fog-fix"},
    {"prune", "SUITE | --keep N", 0, 1, command_prune, "keep project dry-run " DAEMON_FLAGS,
     "Delete references that no shot has, or old runs and unused uploads",
     "  refshot prune suite.json --dry-run\n  refshot prune --keep 50"},
    {"diff", "A.png B.png", 2, 2, command_diff,
     "output threshold include-aa tolerance max-pixels max-share mask json",
     "Count the pixels in which two pictures differ",
     "  refshot diff old.png new.png --threshold 0.1 -o difference.png"},
    {"bisect", "MAP MAP", 2, 2, command_bisect, "root from to " DAEMON_FLAGS,
     "Find the first step, and then the first draw, at which two maps part",
     "  refshot bisect old/intro.json new/intro.json", FIELDS_USUAL | FIELDS_BUFFER},
    {"drawdiff", "A B", 2, 2, command_drawdiff,
     "root step offset position-tolerance color-tolerance texel-tolerance "
     "z-tolerance " DAEMON_FLAGS,
     "Say how what B draws differs from what A does",
     "  refshot drawdiff pcsx2.gs.zst port.gs\n  refshot drawdiff pcsx2.gs port.gs --step 3 "
     "--position-tolerance 0.13",
     FIELDS_VIEW | FIELDS_PART},
    {"info", "DUMP", 1, 1, command_info, "step screenshot " DAEMON_FLAGS,
     "Sum up a GS dump: its steps, and the features that it uses",
     "  refshot info frame.gs.zst\n  refshot info game.p2s --screenshot saved.png"},
    {"draws", "DUMP", 1, 1, command_draws,
     "step all kind draw address format register rect vertices " DAEMON_FLAGS,
     "List a step's draws, or all its events",
     "  refshot draws frame.gs --step 3 | grep PSMT4\n  refshot draws frame.gs --all --address "
     "14000\n  refshot draws frame.gs --draw 12"},
    {"textures", "DUMP", 1, 1, command_textures, "step output " DAEMON_FLAGS,
     "List a step's textures, and save them in a folder or a tar",
     "  refshot textures frame.gs --step 3 -o textures"},
    {"pixel", "MAP X Y", 1, 3, command_pixel, "root " DAEMON_FLAGS,
     "Tell how one pixel got its colour", "  refshot pixel frame.gs 320 200 --step 3",
     FIELDS_USUAL | FIELDS_MOMENT | FIELDS_PIXEL},
    {"cut", "DUMP", 1, 1, command_cut, "from to output " DAEMON_FLAGS,
     "Save some of a dump's steps as a dump",
     "  refshot cut long.gs.zst --from 300 --to 303 -o short.gs.zst"},
    {"put", "[NAME] FILE", 1, 2, command_put, "root " DAEMON_FLAGS,
     "Upload a map with the files that it names",
     "  refshot put town levels/town.gltf --server http://shots:8152"},
    {"maps", "[MAP]", 0, 1, command_maps, "root " DAEMON_FLAGS, "List the maps, or describe one",
     "  refshot maps dungeon\n  refshot maps hack.sfc --room 0x012", FIELDS_PART},
};

static void print_overview(FILE *out) {
    fputs("Usage: refshot COMMAND [FLAG]...\nDraws reference shots, and says why they changed.\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].help);
    fputs(
        "\nExamples:\n  refshot shot field -o field.png\n  refshot check suite.json\n  refshot "
        "check --help\n\n"
        "It exits with 0 if all is the same, 1 if something differs, and 2 if it could not run.\n",
        out);
}

/* Steps through the command's flags. `place` starts at 0. */
static bool next_flag(const Entry *command, size_t *place, Flag *out) {
    while (*place < COUNT_OF(flags)) {
        *out = flags[(*place)++];
        if (has_word(command->flags, out->name) &&
            (!out->only_for || strcmp(out->only_for, command->name) == 0))
            return true;
    }
    for (const ShotField *field; (field = &shot_fields[(*place)++ - COUNT_OF(flags)])->name;) {
        *out = (Flag){field->name, field->argument, field->help, field->choices};
        if (field->group & command->fields)
            return true;
    }
    return false;
}

static void print_help(const Entry *command) {
    printf("Usage: refshot %s %s\n%s.\n\n", command->name, command->words, command->help);
    Flag each;
    for (size_t place = 0; next_flag(command, &place, &each);) {
        printf("  --%s %-*s%s", flag_name(each.name).text, 22 - (int)strlen(each.name),
               each.argument, each.help);
        for (size_t i = 0; each.choices && each.choices[i]; i++)
            printf("%s%s", i ? ", " : ": ", each.choices[i]);
        putchar('\n');
    }
    printf("\nExamples:\n%s\n", command->examples);
}

/* Moves `argument` past the flag's value, if that is the next one. */
static bool read_flag(const Entry *command, char ***argument, const Invocation *call) {
    const char *text = strcmp(**argument, "-o") == 0 ? "--output" : **argument;
    size_t length = strcspn(text, "=");
    Flag each;
    for (size_t place = 0; next_flag(command, &place, &each);) {
        const FlagName name = flag_name(each.name);
        if (length != 2 + strlen(name.text) || text[1] != '-' ||
            strncmp(text + 2, name.text, length - 2) != 0)
            continue;
        const char *value = text[length]     ? text + length + 1
                            : *each.argument ? *++*argument
                                             : "true";
        if (!value || (text[length] && !*each.argument))
            return FAIL(call->error, ERROR_INVALID, "--%s takes %s value", name.text,
                        value ? "no" : "a");
        if (!json_object_get(call->flags, each.name))
            json_object_set_new(call->flags, each.name, json_array());
        return json_array_append_new(json_object_get(call->flags, each.name),
                                     json_string_nocheck(value)) == 0;
    }
    return FAIL(call->error, ERROR_INVALID, "%s has no flag %s; `refshot %s --help` lists them",
                command->name, text, command->name);
}

static bool is_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

/* Gathers the words at the start of `arguments`. */
static Outcome run(const Entry *command, char **arguments, Invocation *call) {
    call->words = (const char *const *)arguments;
    bool are_flags_over = false;
    for (char **argument = arguments; *argument; argument++) {
        if (are_flags_over || **argument != '-') {
            arguments[call->word_count++] = *argument;
        } else if (is_help(*argument)) {
            print_help(command);
            return OUTCOME_SAME;
        } else if (!(are_flags_over = strcmp(*argument, "--") == 0) &&
                   !read_flag(command, &argument, call)) {
            return OUTCOME_FAILED;
        }
    }
    if (call->word_count >= command->least && call->word_count <= command->most)
        return command->run(call);
    return outcome_of(FAIL(call->error, ERROR_INVALID, "usage: refshot %s %s%s", command->name,
                           command->words,
                           call->word_count > command->most
                               ? "; that is too many words, so quote any name that has spaces"
                               : "; --help has examples"));
}

int main(int argc, char **argv) {
    bool wants_help = argc > 1 && (is_help(argv[1]) || strcmp(argv[1], "help") == 0);
    const char *name = argc > 1 + wants_help ? argv[1 + wants_help] : "";
    if (strcmp(name, "--version") == 0)
        return puts("refshot " REFSHOT_VERSION) < 0;
    for (const Entry *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (strcmp(name, command->name) != 0)
            continue;
        Error error = {0};
        Invocation call = {.flags = json_object(), .error = &error};
        Outcome outcome = run(command, wants_help ? (char *[]){"--help", NULL} : argv + 2, &call);
        json_decref(call.flags);
        if (outcome == OUTCOME_FAILED && error.text[0])
            terminal_complain(error.text);
        return (int)outcome;
    }
    if (*name)
        fprintf(stderr, "refshot: there is no command \"%s\"\n\n", name);
    print_overview(wants_help && !*name ? stdout : stderr);
    return wants_help && !*name ? OUTCOME_SAME : OUTCOME_FAILED;
}
