#include "typefaces.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>

#include "alloc.h"

#define MOST_OPEN 48

typedef struct {
    bool bold;
    int face, pixels;
    TTF_Font *font;
} OpenFont;

struct Typefaces {
    FcConfig *config;
    FcFontSet *sorted[2]; /* regular, bold */
    OpenFont open[MOST_OPEN];
    size_t opened; /* ever: the oldest makes way for the newest */
};

static FcFontSet *sort_fonts(FcConfig *config, const char *name) {
    FcPattern *pattern = alloc_checked(FcNameParse((const FcChar8 *)name));
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcFontSet *set = FcFontSort(config, pattern, FcTrue, NULL, &result);
    FcPatternDestroy(pattern);
    return set;
}

Typefaces *typefaces_create(Problem *problem) {
    if (TTF_Init() != 0) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "cannot draw text: %s", TTF_GetError());
        return NULL;
    }
    Typefaces *faces = ALLOC(Typefaces, 1);
    faces->config = FcInitLoadConfigAndFonts();
    faces->sorted[false] = sort_fonts(faces->config, "Inter,sans\\-serif:outline=true:regular");
    faces->sorted[true] = sort_fonts(faces->config, "Inter,sans\\-serif:outline=true:semibold");
    if (!faces->sorted[false] || !faces->sorted[true] || faces->sorted[false]->nfont == 0) {
        problem_set(problem, PROBLEM_UNAVAILABLE, "no font is installed: install fonts-inter");
        typefaces_destroy(faces);
        return NULL;
    }
    return faces;
}

void typefaces_destroy(Typefaces *faces) {
    if (!faces)
        return;
    for (size_t i = 0; i < MOST_OPEN; i++)
        TTF_CloseFont(faces->open[i].font);
    for (size_t i = 0; i < COUNT_OF(faces->sorted); i++)
        if (faces->sorted[i])
            FcFontSetDestroy(faces->sorted[i]);
    FcConfigDestroy(faces->config);
    free(faces);
    TTF_Quit();
}

int typefaces_covering(const Typefaces *faces, bool bold, int32_t character) {
    const FcFontSet *set = faces->sorted[bold];
    for (int i = 0; i < set->nfont; i++) {
        FcCharSet *characters;
        FcBool outline; /* a bitmap font cannot be drawn at our sizes */
        if (FcPatternGetCharSet(set->fonts[i], FC_CHARSET, 0, &characters) == FcResultMatch &&
            FcCharSetHasChar(characters, (FcChar32)character) &&
            FcPatternGetBool(set->fonts[i], FC_OUTLINE, 0, &outline) == FcResultMatch && outline)
            return i;
    }
    return 0;
}

TTF_Font *typefaces_open(Typefaces *faces, bool bold, int face, int pixels) {
    for (size_t i = 0; i < MOST_OPEN && i < faces->opened; i++) {
        const OpenFont *open = &faces->open[i];
        if (open->bold == bold && open->face == face && open->pixels == pixels)
            return open->font;
    }
    const FcPattern *pattern = faces->sorted[bold]->fonts[face];
    FcChar8 *path;
    int index = 0;
    TTF_Font *font = NULL;
    FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    if (FcPatternGetString(pattern, FC_FILE, 0, &path) == FcResultMatch)
        font = TTF_OpenFontIndex((const char *)path, pixels, index);
    if (font)
        TTF_SetFontHinting(font, TTF_HINTING_LIGHT_SUBPIXEL);
    OpenFont *slot = &faces->open[faces->opened++ % MOST_OPEN];
    TTF_CloseFont(slot->font);
    *slot = (OpenFont){bold, face, pixels, font};
    return font;
}
