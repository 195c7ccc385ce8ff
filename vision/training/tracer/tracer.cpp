// Renders views of scenes, and says where their dice appear. Builds for a GPU or for the CPU.
#include "surfaces.h"

constexpr int CHANNELS = 5;  // Blue, green, red, hand, and the pips of the view's subject.

FN Ray ray_through(const Camera& c, float x, float y, float time) {
    Vec aside = c.right * ((x - FRAME / 2) / c.focal_x) + c.down * ((y - FRAME / 2) / c.focal_y);
    return {c.eye, unit(c.ahead + aside), time};
}

// The place in the picture, and the depth.
FN Vec project(const Camera& c, Vec p) {
    p = p - c.eye;
    float depth = fmaxf(dot(p, c.ahead), 0.1f);
    return {FRAME / 2 + c.focal_x * dot(p, c.right) / depth,
            FRAME / 2 + c.focal_y * dot(p, c.down) / depth, depth};
}

FN Vec shine(const Scene& scene, Pictures pictures, Ray ray, Hit hit, const Surface& surface) {
    Vec p = ray.at(hit.t), normal = surface.normal, bounced = reflect(ray.way, normal);
    float open = open_sky(scene, p, normal, hit.what, ray.time);
    Vec light = scene.ambient * (open * (scene.fill + (1 - scene.fill) * normal.z));
    bool matt = surface.gloss == 0 && surface.metal == 0;
    Vec room = grey(0);
    if (!matt && surface.roughness < 0.25f)
        room = texel(pictures, scene.surroundings, 0.5f + 0.2f * bounced.x, 0.5f + 0.2f * bounced.y);
    Vec glints = mix(room * room, grey(0.3f), clamp01(4 * surface.roughness)) * scene.ambient * (3 * open);
    for (int i = 0; i < 2; i++) {
        const Lamp& lamp = scene.lamps[i];
        Vec way = lamp.place - p;
        float strength = dot(lamp.place, lamp.place) / dot(way, way);
        way = unit(way);
        if (brightness(lamp.colour) == 0 || dot(way, normal) <= 0 || way.z < 0.02f) continue;
        strength *= lit(scene, {p, way, ray.time}, hit.what, lamp.softness);
        if (i == 0 && scene.shade_edge > 0) {
            float pattern = texel(pictures, scene.shade, p - way * (p.z / way.z)).y;
            strength *= ramp(-scene.shade_edge, scene.shade_edge, pattern - 0.45f);
        }
        light = light + lamp.colour * (strength * dot(way, normal));
        if (matt) continue;
        float spread = 0.6f * lamp.softness + surface.roughness, off = length(bounced - way) / spread;
        if (off < 3) glints = glints + lamp.colour * (strength * expf(-off * off) / (spread * spread + 0.012f));
    }
    float grazing = 1 - clamp01(-dot(ray.way, normal));
    float reflectance = surface.gloss * (0.04f + 0.5f * grazing * grazing * grazing * grazing);
    Vec within = scene.ambient + (scene.lamps[0].colour + scene.lamps[1].colour) * 0.6f;
    // Metal mirrors the room and the lamps in its own colour.
    light = mix(light, light * 0.45f + glints * 0.4f, surface.metal);
    return surface.colour * light + glints * reflectance + surface.glow * mix(light, within, 0.5f);
}

FN Vec photo_colour(const Scene& scene, Pictures pictures, Ray ray) {
    Vec p = ray.at(-ray.from.z / ray.way.z);
    const Material& m = scene.floor;
    float u = dot(m.u, p) + m.shift.x, v = dot(m.v, p) + m.shift.y;
    if (u < 0 || u > 1 || v < 0 || v > 1) return m.dark;
    Vec c = look_up(pictures.photos, PHOTO_SIZE, scene.photo - 1, u, v);
    c = mix({c.y, c.z, c.x}, c, m.own_colour);  // The same dice in other colours.
    return c * c * m.light;
}

// Rays for each pixel: on the floor, on a solid, and on one that moves. A CPU can afford fewer.
#ifdef __CUDACC__
constexpr int FEW_RAYS = 2, MORE_RAYS = 4, MOST_RAYS = 12;
#else
constexpr int FEW_RAYS = 1, MORE_RAYS = 2, MOST_RAYS = 8;
#endif

FN int samples_needed(const Scene& scene, Ray ray, float pitch) {
    if (scene.photo > 0) return 4;
    int samples = FEW_RAYS;
    for (int i = 0; i < scene.count; i++) {
        float closest, drift = length(scene.solids[i].drift);
        if (!passes_within(scene.solids[i], ray, drift / 2, closest)) continue;
        if (drift > 0) return MOST_RAYS;
        float pixels = scene.solids[i].ball * scene.camera.focal_x / closest / pitch;
        if (samples < 4) samples = pixels < 16 ? 4 : MORE_RAYS;  // Small pips would flicker.
    }
    return samples;
}

struct Render {
    const Scene* scenes;
    const View* views;
    Pictures pictures;
    int size;
    float* out;

    FN void operator()(long index) const {
        // Neighbouring threads take a tile of 8 by 4 pixels, so that they mostly do the same thing.
        long area = size * size, tile = index % area / 32;
        int column = tile % (size / 8) * 8 + index % 8, row = tile / (size / 8) * 4 + index % 32 / 8;
        const View& view = views[index / area];
        const Scene& scene = scenes[(int)view.scene];
        float x = view.x + (column - size / 2) * view.pitch, y = view.y + (row - size / 2) * view.pitch;
        int samples = samples_needed(scene, ray_through(scene.camera, x, y, 0), view.pitch);
        Vec colour = grey(0);
        float hand = 0, pip = 0;
        for (int i = 0; i < samples; i++) {
            float across = (i + 0.5f) / samples, down = 0.5f / samples + i * 0.618f;
            down -= floorf(down);
            Ray ray = ray_through(scene.camera, x + across * view.pitch, y + down * view.pitch, across - 0.5f);
            if (scene.photo > 0) {
                colour = colour + photo_colour(scene, pictures, ray);
                continue;
            }
            float weight = 1;
            for (int bounce = 0; bounce < 2 && weight > 0; bounce++) {
                Hit hit = first_hit(scene, ray);
                if (bounce && hit.what < 0) break;
                Surface surface = surface_at(scene, pictures, ray, hit);
                Vec seen = shine(scene, pictures, ray, hit, surface);
                // Capped, as the sensor would before the picture is reduced.
                colour = colour + Vec{fminf(seen.x, 4), fminf(seen.y, 4), fminf(seen.z, 4)} * weight;
                hand += surface.skin;
                pip += !bounce && hit.what == view.subject ? surface.pip : 0;
                weight = surface.mirror;
                ray = {ray.at(hit.t - 0.01f), reflect(ray.way, surface.normal), ray.time};
            }
        }
        float values[CHANNELS] = {colour.x, colour.y, colour.z, hand, pip};
        for (int c = 0; c < CHANNELS; c++)
            out[(index / area * CHANNELS + c) * area + row * size + column] = values[c] / samples;
    }
};

struct Survey {
    const Scene* scenes;
    Sighting* out;

    FN void operator()(long index) const {
        const Scene& scene = scenes[index / MOST_SOLIDS];
        const Camera& camera = scene.camera;
        int which = index % MOST_SOLIDS;
        if (which >= scene.count) {
            out[index] = {-1, -FAR, -FAR, 1};
            return;
        }
        const Solid& s = scene.solids[which];
        float width = 2 * s.half.x, hidden = 0, margin = FAR;
        Vec top = s.centre + s.axes[2] * s.half.z, seen = project(camera, top);
        float size = width * sqrtf(camera.focal_x * camera.focal_y) / seen.z;
        for (int i = 0; i < 25; i++) {
            Vec p = top + (s.axes[0] * (i % 5 - 2) + s.axes[1] * (i / 5 - 2)) * (0.14f * width);
            Vec at = project(camera, p);
            margin = fminf(margin, fminf(fminf(at.x, FRAME - at.x), fminf(at.y, FRAME - at.y)) / size);
            if (scene.photo > 0) continue;
            int what = first_hit(scene, {camera.eye, unit(p - camera.eye), 0}).what;
            hidden += what != which && what != FLOOR;
        }
        Vec sight = unit(top - camera.eye), lean = s.axes[2] - sight * dot(s.axes[2], sight);
        Vec lamp = scene.lamps[which % 2 && brightness(scene.lamps[1].colour) > 0].place;
        Vec shadow = project(camera, top - (lamp - top) * (top.z / fmaxf(lamp.z - top.z, 1)));
        out[index] = {s.face, seen.x, seen.y, size, dot(lean, camera.right), dot(lean, camera.down),
                      s.cocked, s.stacked, hidden / 25, margin, length(s.drift) / width + s.spin / 2,
                      shadow.x, shadow.y};
    }
};

#ifdef __CUDACC__
template <class Job> __global__ void __launch_bounds__(128, 4) kernel(Job job, long count) {
    long index = blockIdx.x * 128L + threadIdx.x;
    if (index < count) job(index);
}
template <class Job> int run(Job job, long count) {
    kernel<<<(count + 127) / 128, 128>>>(job, count);
    return cudaGetLastError();
}
#else
template <class Job> int run(Job job, long count) {
#pragma omp parallel for schedule(dynamic, 1024)
    for (long index = 0; index < count; index++) job(index);
    return 0;
}
#endif

extern "C" int render(const Scene* scenes, const View* views, long count, long size,
                      const unsigned char* textures, const unsigned char* photos, float* out) {
    return run(Render{scenes, views, {textures, photos}, (int)size, out}, count * size * size);
}

extern "C" int survey(const Scene* scenes, long count, Sighting* out) {
    return run(Survey{scenes, out}, count * MOST_SOLIDS);
}
