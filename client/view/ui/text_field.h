/* A line to type into: selection, the clipboard, input methods, undo, history, and a mark under a
 * mistake. */
#pragma once

#include "text_edit.h"
#include "ui.h"

/* Zeroed, it is empty. */
struct TextField {
    TextEdit edit;
    Buffer composing; /* what an input method has not committed yet */
    float scroll;
    bool faulty; /* the character at `fault` is marked until the text changes */
    size_t fault;
};

typedef struct {
    const char *id; /* its name in --trace */
    const char *placeholder;
    bool secret;     /* shown as dots, and never copied */
    TextField *next; /* where Tab goes */
} FieldStyle;

typedef enum { FIELD_IDLE, FIELD_CHANGED, FIELD_ENTERED } FieldOutcome;

FieldOutcome ui_field(Ui *ui, Rect rect, TextField *field, const FieldStyle *style);

/* Gives a field the keyboard. */
void ui_focus(Ui *ui, TextField *field);

const char *field_text(const TextField *field);
void field_set(TextField *field, const char *text);

/* Empties it into its history. */
void field_commit(TextField *field);

/* Marks a character, counted from 0, and puts the caret there. */
void field_mark(TextField *field, int character);

void field_finish(TextField *field);
