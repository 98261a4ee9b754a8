/* `import` in a build without assimp. */
#include "commands.h"
#include "show.h"

int command_import(const Arguments *arguments) {
    (void)arguments;
    return show_failure("this diecast-cli was built with -Dclient=false, so it has no assimp to "
                        "read models with: use one from a full build");
}
