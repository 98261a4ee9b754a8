#include <sodium.h>
#include <string.h>

#include "alloc.h"
#include "check.h"
#include "receipt.h"

#define BASE64URL sodium_base64_VARIANT_URLSAFE_NO_PADDING

/* Of the server seed 00 01 ... 1f. This and the HMACs below are from Python's hashlib. */
#define COMMITMENT "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"

static const int32_t values[] = {6, 4, -1, 1000000};

static ReceiptKey key_of(uint8_t fill) {
    uint8_t seed[KEY_SEED_BYTES];
    memset(seed, fill, sizeof seed);
    ReceiptKey key;
    receipt_key_from_seed(&key, seed);
    return key;
}

static Receipt sample(void) {
    Receipt receipt = {.physics = 1,
                       .room = "room",
                       .n = 12,
                       .player = "p1",
                       .name = "Åsa \"龍\"",
                       .time = "2030-01-02T03:04:05Z",
                       .notation = "4d6kh3",
                       .visibility = "all",
                       .commitment = COMMITMENT,
                       .next_commitment = COMMITMENT,
                       .nonce = "abc",
                       .value_count = COUNT_OF(values),
                       .values = values,
                       .total = -9007199254740992};
    for (int i = 0; i < SERVER_SEED_BYTES; i++)
        receipt.server_seed[i] = i;
    return receipt;
}

static Receipt *round_trip(const Receipt *receipt) {
    ReceiptKey key = key_of(1);
    char *text = receipt_sign(receipt, &key);
    Problem problem;
    Receipt *opened = receipt_open(text, strlen(text), key.text, &problem);
    free(text);
    assert_non_null(opened);
    return opened;
}

static void assert_refused(const char *text, const char *key, const char *words) {
    Problem problem;
    assert_null(receipt_open(text, strlen(text), key, &problem));
    if (!strstr(problem.message, words))
        fail_msg("\"%s\" does not say \"%s\"", problem.message, words);
}

TEST(seeds_are_derived_as_specified) {
    Receipt receipt = sample();
    char hex[COMMITMENT_SIZE];
    uint8_t seed[32];
    receipt_commitment(hex, receipt.server_seed);
    assert_string_equal(hex, COMMITMENT);
    receipt_throw_seed(seed, receipt.server_seed, "abc", "4d6kh3");
    assert_string_equal(sodium_bin2hex(hex, sizeof hex, seed, sizeof seed),
                        "d02a4b4d6b92533beb91a753405b988725a4389d9fe31b6b0ca5e123aacc396f");
    receipt_throw_seed(seed, receipt.server_seed, NULL, "1d20");
    assert_string_equal(sodium_bin2hex(hex, sizeof hex, seed, sizeof seed),
                        "ec99d8bd788b4c2e09fbc25bf6b93204c2201fac62cdf1212bf320ff863850e7");
}

TEST(a_receipt_opens_to_what_was_signed) {
    Receipt made = sample(), *opened = round_trip(&made);
    assert_string_equal(opened->name, made.name);
    assert_string_equal(opened->comment, "");
    assert_string_equal(opened->signer, key_of(1).text);
    assert_int_equal(opened->n, 12);
    assert_int_equal(opened->total, made.total);
    assert_int_equal(opened->value_count, COUNT_OF(values));
    assert_memory_equal(opened->values, values, sizeof values);
    assert_memory_equal(opened->server_seed, made.server_seed, SERVER_SEED_BYTES);
    assert_false(opened->is_void);
    assert_null(opened->game);
    receipt_close(opened);
}

TEST(a_void_roll_and_a_game_are_carried) {
    Receipt made = sample();
    made.is_void = true;
    made.value_count = 0;
    made.game = "yacht";
    made.round = 7;
    Receipt *opened = round_trip(&made);
    assert_true(opened->is_void);
    assert_string_equal(opened->game, "yacht");
    assert_int_equal(opened->round, 7);
    receipt_close(opened);
}

TEST(another_signer_is_refused_only_when_a_key_is_given) {
    Receipt made = sample();
    ReceiptKey key = key_of(2);
    char *text = receipt_sign(&made, &key);
    assert_refused(text, key_of(1).text, "another key");
    Problem problem;
    Receipt *opened = receipt_open(text, strlen(text), NULL, &problem);
    assert_string_equal(opened->signer, key.text);
    receipt_close(opened);
    free(text);
}

TEST(no_byte_can_be_changed_or_cut_off) {
    Receipt made = sample();
    ReceiptKey key = key_of(1);
    char *text = receipt_sign(&made, &key);
    size_t size = strlen(text);
    Problem problem;
    for (size_t i = 0; i < size; i++) {
        assert_null(receipt_open(text, i, NULL, &problem));
        char was = text[i];
        const char changes[] = {(char)(was ^ 1), (char)(was | 0x80), '='};
        for (size_t k = 0; k < COUNT_OF(changes); k++) {
            text[i] = changes[k];
            assert_null(receipt_open(text, size, NULL, &problem));
        }
        text[i] = was;
    }
    free(text);
}

static void append_base64(Buffer *out, const void *bytes, size_t size) {
    char text[2048];
    buffer_append_text(out, sodium_bin2base64(text, sizeof text, bytes, size, BASE64URL));
}

/* Replaces `from` with `to` in the sample's payload, signs that properly, and opens it. */
static void assert_edit_refused(const char *from, const char *to, const char *words) {
    Receipt made = sample();
    ReceiptKey key = key_of(1);
    char *text = receipt_sign(&made, &key), *start = strchr(text, '.') + 1, json[1024] = {0};
    assert_int_equal(sodium_base642bin((uint8_t *)json, sizeof json, start, strcspn(start, "."),
                                       NULL, NULL, NULL, BASE64URL),
                     0);
    const char *place = strstr(json, from);
    assert_non_null(place);
    char *edited = alloc_format("%.*s%s%s", (int)(place - json), json, to, place + strlen(from));
    Buffer out = {0};
    buffer_append(&out, text, start - text);
    append_base64(&out, edited, strlen(edited));
    uint8_t signature[crypto_sign_BYTES];
    crypto_sign_detached(signature, NULL, (uint8_t *)out.data, out.size, key.secret);
    buffer_append_byte(&out, '.');
    append_base64(&out, signature, sizeof signature);
    assert_refused(out.data, key.text, words);
    buffer_finish(&out);
    free(edited);
    free(text);
}

TEST(a_good_signature_does_not_excuse_a_bad_field) {
    assert_edit_refused("\"v\":1", "\"v\":2", "version");
    assert_edit_refused("\"n\":12", "\"n\":\"12\"", "\"n\"");
    assert_edit_refused("\"n\":12", "\"n\":1.5", "\"n\"");
    assert_edit_refused("\"n\":12", "\"n\":12,\"n\":13", "once");
    assert_edit_refused("\"room\":\"room\"", "\"room\":null", "\"room\"");
    assert_edit_refused("\"total\"", "\"sum\"", "\"total\"");
    assert_edit_refused("[6,", "[1e30,", "\"values\"");
    assert_edit_refused("\"abc\"", "\"a\\nb\"", "\"nonce\"");
    assert_edit_refused("\"000102", "\"0102", "\"server_seed\"");
    assert_edit_refused("\"000102", "\"ff0102", "commitment");
    assert_edit_refused("{", "{\"game\":\"yacht\",", "\"round\"");
}

TEST(an_unsigned_token_is_refused) {
    assert_refused("eyJhbGciOiJub25lIn0.e30.", NULL, "EdDSA");
    assert_refused("", NULL, "not a whole receipt");
}

int main(void) {
    if (sodium_init() < 0)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_are_derived_as_specified),
        cmocka_unit_test(a_receipt_opens_to_what_was_signed),
        cmocka_unit_test(a_void_roll_and_a_game_are_carried),
        cmocka_unit_test(another_signer_is_refused_only_when_a_key_is_given),
        cmocka_unit_test(no_byte_can_be_changed_or_cut_off),
        cmocka_unit_test(a_good_signature_does_not_excuse_a_bad_field),
        cmocka_unit_test(an_unsigned_token_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
