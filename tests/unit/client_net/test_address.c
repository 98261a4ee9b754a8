#include <string.h>

#include "address.h"
#include "alloc.h"
#include "check.h"

TEST(each_way_of_writing_a_server_gives_one_spelling) {
    static const char *const cases[][2] = {
        {"http://127.0.0.1:4620/", "http://127.0.0.1:4620"},
        {"localhost", "http://localhost:4620"},
        {"localhost:8000", "http://localhost:8000"},
        {"http://Dice.Example", "http://dice.example"},
        {"HTTPS://dice.example:443", "https://dice.example"},
        {"wss://dice.example:80/table//", "https://dice.example:80/table"},
        {"http://[::1]:9", "http://[::1]:9"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Address address;
        Problem problem;
        assert_true(address_parse(cases[i][0], &address, &problem));
        assert_string_equal(address_server(&address).text, cases[i][1]);
        assert_false(address_parse_invite(cases[i][0], &address, &problem));
    }
}

TEST(an_invite_survives_what_chat_programs_do_to_it) {
    static const char *const pasted[] = {
        "https://dice.example/a/r/Ab-_9",          "  https://dice.example/a/r/Ab-_9\r\n",
        "<https://dice.example/a/r/Ab-_9>",        "“https://dice.example/a/r/Ab-_9”.",
        "\u200Bhttps://dice.example/a/r/Ab-_9/",   "https://dice.example/a/r/Ab-_9?utm=x#top",
        "(https://dice.example/a/r/Ab-_9),\u00A0",
    };
    for (size_t i = 0; i < COUNT_OF(pasted); i++) {
        Address address;
        Problem problem;
        assert_true(address_parse_invite(pasted[i], &address, &problem));
        assert_string_equal(address_invite(&address).text, pasted[0]);
        assert_string_equal(address.prefix, "/a");
    }
}

TEST(a_one_time_link_is_read_but_never_spelled) {
    Address address;
    Problem problem;
    assert_true(address_parse_invite("http://h/r/room#link=s3cret", &address, &problem));
    assert_string_equal(address.link, "s3cret");
    assert_string_equal(address_invite(&address).text, "http://h/r/room");
}

TEST(a_bad_address_is_refused_with_its_cause) {
    char too_long[2 * ADDRESS_HOST_SIZE] = "";
    memset(too_long, 'a', sizeof too_long - 1);
    const char *const cases[][2] = {
        {"", "not an address"},
        {"two words", "not an address"},
        {"ftp://h", "http://"},
        {"h:0", "port"},
        {"h:65536", "port"},
        {"h:", "port"},
        {"http://[::1", "not an address"},
        {"http://user@h", "not an address"},
        {"http://h/r/", "cut short"},
        {"http://h/r/a\r\nX: y", "damaged"},
        {"http://h/a b/r/room", "path"},
        {too_long, "not an address"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Address address;
        Problem problem;
        assert_false(address_parse(cases[i][0], &address, &problem));
        assert_non_null(strstr(problem.message, cases[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_of_writing_a_server_gives_one_spelling),
        cmocka_unit_test(an_invite_survives_what_chat_programs_do_to_it),
        cmocka_unit_test(a_one_time_link_is_read_but_never_spelled),
        cmocka_unit_test(a_bad_address_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
