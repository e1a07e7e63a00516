/* Writes that carry an Idempotency-Key, and so may be sent again. */
#pragma once

#include "api/routes/routes.h"

/* Within the write: keeps the reply, if the request has a key. */
void repeat_note(const Call *call, Transaction *t, json_t *reply);
/* After it has failed: gives the reply that was kept. False, with nothing changed, if there is
 * none. */
bool repeat_answer(Call *call);
