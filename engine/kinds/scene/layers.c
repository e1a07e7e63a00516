#include "engine/kinds/scene/frame.h"
#include "render/list/capture.h"

#include <stdlib.h>

bool layer_is_hidden(const Scene *scene, const View *view, uint32_t layer) {
    return view_hides(view, HIDES_LAYER, scene->layers.items[layer].name);
}

void frame_send(Frame *frame, const Packet *packet) {
    if (!layer_is_hidden(frame->scene, frame->view, packet->layer))
        frame_allocated(frame, ARRAY_PUSH(frame->packets, *packet));
}

void frame_send_vertices(Frame *frame, Packet packet, const Vertex *vertices, size_t count) {
    DrawList *list = frame->list;
    if (!frame_allocated(frame, ARRAY_RESERVE(list->vertices, count)))
        return;
    packet.draw.first = (uint32_t)list->vertices.count;
    packet.draw.count = (uint32_t)count;
    memcpy(list->vertices.items + list->vertices.count, vertices, count * sizeof *vertices);
    list->vertices.count += count;
    frame_send(frame, &packet);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Tasks run by rising priority, and a packet goes in front of those sent before it. */
static int drawing_order(const void *first, const void *second, void *scene) {
    const Packet *a = *(const Packet *const *)first, *b = *(const Packet *const *)second;
    const Layer *layers = ((const Scene *)scene)->layers.items;
    const int verdicts[] = {COMPARE(layers[a->layer].priority, layers[b->layer].priority),
                            COMPARE(b->layer, a->layer), COMPARE(a->sorted, b->sorted),
                            a->sorted ? COMPARE(a->key, b->key) : 0, COMPARE(b->task, a->task)};
    for (size_t i = 0; i < COUNT_OF(verdicts); i++)
        if (verdicts[i])
            return verdicts[i];
    return COMPARE(b, a);
}

static void draw_packet(Frame *frame, Packet *packet) {
    DrawList *list = frame->list;
    const int *box = packet->box;
    packet->draw.layer = frame->scene->layers.items[packet->layer].priority;
    if (packet->type == PACKET_COPIES)
        packet->draw.state.texture.surface = capture_rect(list, box[0], box[1], box[2], box[3]);
    if (packet->type == PACKET_SCALES)
        packet->draw.state.texture.surface = capture_scaled(list, box[2], box[3]);
    if (packet->type == PACKET_SHADOWS)
        frame_draw_shadows(frame, &packet->draw);
    else if (packet->type != PACKET_EMPTY)
        drawlist_add_draw(list, &packet->draw);
}

void frame_draw_layers(Frame *frame) {
    size_t count = frame->packets.count;
    Packet **order = calloc(count + 1, sizeof(Packet *));
    if (!frame_allocated(frame, order != NULL))
        return;
    for (size_t i = 0; i < count; i++)
        order[i] = &frame->packets.items[i];
    qsort_r(order, count, sizeof(Packet *), drawing_order, (void *)frame->scene);
    for (size_t i = 0; i < count && !frame->list->failed; i++)
        draw_packet(frame, order[i]);
    free(order);
}
