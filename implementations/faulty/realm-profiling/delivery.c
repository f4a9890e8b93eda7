/* A response is lost, repeated or misshapen on its way. */
#include "relay.h"

static void rename_id(const response_bytes *response)
{
    measurement_id ids[2];
    parse_ids(FAULT_TEXT("ids"), ids, COUNT_OF(ids));
    for (size_t i = 0; i < wire_count(response); i++) {
        if (wire_id(response, i) == ids[0]) {
            store_number((char *)response->data + 4 + 4 * i, 4, ids[1]);
        }
    }
}

/* Keeps the first value of one word, and puts it in every later response. */
static void keep_first(unsigned char *body, size_t word)
{
    static _Atomic uint64_t first;
    uint64_t none = 0;
    if (body != NULL && !atomic_compare_exchange_strong(&first, &none, load_number(body + 8 * word, 8))) {
        store_number(body + 8 * word, 8, first);
    }
}

static int relay(response_bytes *response)
{
    static atomic_size_t responses;
    const size_t number = ++responses;
    const wire_cursor payload = wire_payload(response);
    if (FAULT_IS("renamed")) {
        rename_id(response);
    } else if (FAULT_IS("payload_is_padded")) {
        memset((char *)response->data + response->data_size, 0, 8);
        response->data_size = (response->data_size + 7) / 8 * 8;
    } else if (FAULT_IS("payload_size_in_16_bits")) {
        response->data_size -= payload.left - (uint16_t)payload.left;
    } else if (FAULT_IS("empty_response_has_no_payload") && wire_count(response) == 0) {
        response->data_size -= payload.left;
    } else if (FAULT_IS("later_requests_get_no_times") && number > 1 && wire_has(response, PMID_OP_TIMELINE)) {
        memset(body_of(response, PMID_OP_TIMELINE), 0, 40);
    } else if (FAULT_IS("stale")) {
        measurement_id id;
        parse_ids(FAULT_TEXT("id"), &id, 1);
        keep_first(body_of(response, id), (size_t)FAULT_NUMBER("word"));
    } else if (FAULT_IS("response_is_leaked")) {
        leak(response->data_size);
    } else if (FAULT_IS("one_response_for_each_entry") && wire_has(response, PMID_OP_COPY_INFO)) {
        return (int)sent_in(response, COPY_INFO, 0).length;
    } else if (FAULT_IS("failed_allocation_answers_twice") && wire_has(response, PMID_INST_STATUS)) {
        return load_number(body_of(response, PMID_INST_STATUS), 4) == 1 ? 2 : 1;
    } else if (FAULT_IS("rarely") && number % 2048 == 0) {
        return (int)FAULT_NUMBER("deliveries");
    }
    return 1;
}
