/* When a game's changes are shown, which moves are offered meanwhile, and what sounds. */
#include "room_script.h"

#include "json_get.h"

static void change(Scene *scene, const char *game) {
    TELL(scene, NOTICE_EVENT, "{'type':'game.changed','game':{'number':1,%s}}", game);
}

/* Bodies 11 and 12 both show 4. */
static void throw_two(Scene *scene, const char *player, const char *game) {
    TELL(scene, NOTICE_EVENT,
         "{'type':'roll.made','roll':{'n':1,'player':'%s','game':'yacht','notation':'2d6','dice':["
         "{'value':4,'bodies':[{'id':11}]},{'value':4,'bodies':[{'id':12}]}]}}",
         player);
    TELL(scene, NOTICE_EVENT,
         "{'type':'game.changed','move':{'player':'%s','n':1},'game':{'number':1,%s}}", player,
         game);
    add_die(scene, 11, 1, *player - 'a', (Vec3){0});
    add_die(scene, 12, 1, *player - 'a', (Vec3){0.1f, 0, 0});
    cues_in_a_second(scene, CUE_TURN);
}

TEST(a_throw_shows_on_landing_and_its_kept_dice_stand_by_meanwhile) {
    Scene *scene = *state;
    change(scene, "'dice':[6,1,4,1,2],'moves':['yacht.roll']");
    throw_two(scene, "a", "'dice':[6,4,4,4,2],'kept':[0,2,4],'moves':['yacht.roll']");
    assert_int_equal(list_number(json_get(scene->game.shown, "dice"), 1), 1);
    assert_false(game_feed_offers(&scene->game, "yacht.roll"));
    assert_int_equal(game_feed_kept_in_view(scene), 3);
    for (int i = 0; i < 3; i++)
        assert_int_equal(
            die_top_face(&scene->dice.shapes[DIE_D6], scene->game.kept[i].pose.rotation),
            6 - 2 * i);

    land(scene, 1);
    assert_int_equal(cues_in_a_second(scene, CUE_TURN), 0);
    assert_true(game_feed_offers(&scene->game, "yacht.roll"));
    assert_int_equal(game_feed_index_of(scene, 11), 1);
    assert_int_equal(game_feed_index_of(scene, 12), 3);
}

TEST(you_may_shake_while_anothers_dice_roll) {
    Scene *scene = *state;
    change(scene, "'moves':['liars.roll']");
    throw_two(scene, "b", "'moves':['liars.roll']");
    assert_true(game_feed_offers(&scene->game, "liars.roll"));
    change(scene, "'moves':[],'over':true");
    assert_false(game_feed_offers(&scene->game, "liars.roll"));
}

TEST(your_turn_and_your_win_each_sound_once) {
    Scene *scene = *state;
    change(scene, "'moves':[]");
    assert_int_equal(cues_in_a_second(scene, CUE_TURN), 0);
    change(scene, "'moves':['yacht.roll']");
    assert_int_equal(cues_in_a_second(scene, CUE_TURN), 1);
    change(scene, "'moves':['yacht.score']");
    assert_int_equal(cues_in_a_second(scene, CUE_TURN), 0);
    for (int told = 0; told < 2; told++) {
        change(scene, "'over':true,'winners':['a']");
        assert_int_equal(cues_in_a_second(scene, CUE_CHIME), told == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_ROOM(a_throw_shows_on_landing_and_its_kept_dice_stand_by_meanwhile),
        IN_ROOM(you_may_shake_while_anothers_dice_roll),
        IN_ROOM(your_turn_and_your_win_each_sound_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
