#include "log_view.h"

#include "log_entry.h"

#define SPACING 6.0f

static void start_replay(LogView *view, Desk *desk, Entry *entry) {
    if (view->replay) {
        desk_toast(desk, COLOR_LINE, "Another roll is still being replayed.");
        return;
    }
    entry->proof = PROOF_REPLAYING;
    view->replaying = entry->n;
    view->replay =
        replay_start(entry_result(entry)->receipt, session_key(desk->session), desk->wake, NULL);
}

static void collect_replay(LogView *view, Desk *desk) {
    static const Proof proofs[] = {[REPLAY_MATCHED] = PROOF_REPLAYED,
                                   [REPLAY_MISMATCH] = PROOF_FAILED,
                                   [REPLAY_UNAVAILABLE] = PROOF_SIGNED};
    if (!view->replay || !replay_done(view->replay))
        return;
    ReplayResult result = replay_finish(view->replay);
    view->replay = NULL;
    Entry *entry = journal_find_roll(&desk->scene.journal, view->replaying);
    if (entry)
        entry->proof = proofs[result.outcome];
    if (result.outcome == REPLAY_MISMATCH)
        journal_add(&desk->scene.journal, ENTRY_ALARM, "", "", result.message);
    else if (result.outcome == REPLAY_UNAVAILABLE)
        desk_toast(desk, COLOR_BAD, result.message);
}

static float stride_of(Desk *desk, size_t index, float width) {
    return log_entry_height(desk, &desk->scene.journal.entries[index], width) + SPACING;
}

/* Moves the anchor until `below` lies within it. Gives its index. */
static size_t settle(LogView *view, Desk *desk, size_t index, float width) {
    const size_t last = desk->scene.journal.count - 1;
    while (view->below < 0 && index < last)
        view->below += stride_of(desk, ++index, width);
    while (index > 0 && view->below >= stride_of(desk, index, width))
        view->below -= stride_of(desk, index--, width);
    view->below = float_max(view->below, 0);
    return index;
}

static size_t scroll(LogView *view, Desk *desk, Rect rect) {
    Ui *ui = desk->ui;
    const Journal *journal = &desk->scene.journal;
    size_t index = view->anchor ? journal_index(journal, view->anchor) : journal->count;
    index -= index == journal->count;
    view->below += ui_wheel(ui, rect) * SCROLL_STEP;
    if (!ui->modal)
        view->below += (ui_key(ui, SDLK_PAGEUP) - ui_key(ui, SDLK_PAGEDOWN)) * (rect.h - MARGIN);
    if (view->anchor || view->below != 0) {
        index = settle(view, desk, index, rect.w);
        float unfilled = rect.h + view->below;
        for (size_t i = index + 1; i-- > 0 && unfilled > 0;)
            unfilled -= stride_of(desk, i, rect.w);
        view->below -= float_max(unfilled, 0);
        index = settle(view, desk, index, rect.w);
    }
    bool following = index + 1 == journal->count && view->below == 0;
    view->anchor = following ? 0 : journal->entries[index].serial;
    return index;
}

void log_view_pass(LogView *view, Desk *desk, Rect rect) {
    Ui *ui = desk->ui;
    collect_replay(view, desk);
    if (desk->scene.journal.count == 0)
        return;
    size_t index = scroll(view, desk, rect);
    if (view->anchor &&
        ui_button(ui, cut_bottom(&rect, CHIP_HEIGHT, GAP_SMALL),
                  &(Button){"latest", "Latest", ICON_DOWN, .small = true, .on = true}))
        view->below = view->anchor = 0;

    Rect outer_clip = ui->sketch.clip;
    ui->sketch.clip = rect;
    float bottom = rect.y + rect.h + view->below;
    for (size_t i = index + 1; i-- > 0 && bottom > rect.y;) {
        Entry *entry = &desk->scene.journal.entries[i];
        float height = log_entry_height(desk, entry, rect.w);
        if (log_entry_pass(desk, entry, (Rect){rect.x, bottom - height, rect.w, height}))
            start_replay(view, desk, entry);
        bottom -= height + SPACING;
    }
    ui->sketch.clip = outer_clip;
}

void log_view_finish(LogView *view) {
    if (view->replay)
        replay_finish(view->replay);
}
