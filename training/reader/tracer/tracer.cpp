// Renders windows on scenes, and says where their dice appear. Builds for a GPU or for the CPU.
#include "surfaces.h"

constexpr int CHANNELS = 5;  // Blue, green, red, hand, and the pips of the window's subject.

FN Ray ray_through(const Camera& c, Real x, Real y, float time) {
    Vec aside = c.right * ((x - FRAME / 2) / c.focal_x) + c.down * ((y - FRAME / 2) / c.focal_y);
    return {c.eye, unit(c.ahead + aside), time};
}

// The place in the picture, and the depth.
FN Vec project(const Camera& c, Vec p) {
    p = p - c.eye;
    Real depth = fmaxf(dot(p, c.ahead), 0.1f);
    return {FRAME / 2 + c.focal_x * dot(p, c.right) / depth,
            FRAME / 2 + c.focal_y * dot(p, c.down) / depth, depth};
}

FN bool is_on(const Lamp& lamp) { return lamp.colour.x + lamp.colour.y + lamp.colour.z > 0; }

FN Vec shine(const Scene& scene, Pictures pictures, Ray ray, Vec p, int what, const Surface& surface) {
    Vec normal = surface.normal, bounced = reflect(ray.way, normal);
    Real open = open_sky(scene, p, normal, what, ray.time);
    Vec light = scene.ambient * (open * (scene.fill + (1 - scene.fill) * normal.z));
    Vec room = grey(0);
    if (any_of(surface.gloss + surface.metal > 0 && surface.roughness < 0.25f))
        room = texel(pictures, scene.surroundings, 0.5f + 0.2f * bounced.x, 0.5f + 0.2f * bounced.y);
    Vec glints = mix(room * room, grey(0.3f), clamp01(4 * surface.roughness)) * scene.ambient * (3 * open);
    for (int i = 0; i < 2; i++) {
        const Lamp& lamp = scene.lamps[i];
        Vec way = lamp.place - p;
        Real strength = dot(lamp.place, lamp.place) / dot(way, way);
        way = unit(way);
        Mask facing = dot(way, normal) > 0 && way.z >= 0.02f;
        if (!is_on(lamp) || !any_of(facing)) continue;
        strength *= either(facing, lit(scene, {p, way, ray.time}, what, lamp.softness), 0);
        if (i == 0 && scene.shade_edge > 0) {
            Real pattern = texel(pictures, scene.shade, p - way * (p.z / fmaxf(way.z, 0.02f))).y;
            strength *= ramp(-scene.shade_edge, scene.shade_edge, pattern - 0.45f);
        }
        light = light + lamp.colour * (strength * dot(way, normal));
        Real spread = 0.6f * lamp.softness + surface.roughness, off = length(bounced - way) / spread;
        glints = glints + lamp.colour * (strength * fade(off * off) / (spread * spread + 0.012f));
    }
    Real grazing = 1 - clamp01(-dot(ray.way, normal));
    Real reflectance = surface.gloss * (0.04f + 0.5f * grazing * grazing * grazing * grazing);
    Vec within = scene.ambient + (scene.lamps[0].colour + scene.lamps[1].colour) * 0.6f;
    // Metal mirrors the room and the lamps in its own colour.
    light = mix(light, light * 0.45f + glints * 0.4f, surface.metal);
    return surface.colour * light + glints * reflectance + surface.glow * mix(light, within, 0.5f);
}

FN Vec photo_colour(const Scene& scene, Pictures pictures, Ray ray) {
    Vec p = ray.at(-ray.from.z / ray.way.z);
    const Material& m = scene.floor;
    Real u = dot(m.u, p) + m.shift.x, v = dot(m.v, p) + m.shift.y;
    Vec c = look_up(pictures.photos, PHOTO_SIZE, scene.photo - 1, u, v);
    c = mix({c.y, c.z, c.x}, c, m.own_colour);  // The same dice in other colours.
    return either(u < 0 || u > 1 || v < 0 || v > 1, m.dark, c * c * m.light);
}

struct Sums { Vec colour; Real hand, pip; };

// Adds what the rays see, and what they see in a mirror.
FN void trace(const Scene& scene, Pictures pictures, Ray ray, int subject, Sums& sums) {
    Real weight = 1;
    for (int bounce = 0; bounce < 2 && any_of(weight > 0); bounce++) {
        Hit hit = first_hit(scene, ray);
        Vec p = ray.at(hit.t);
        Real met = surface_met(scene, p, hit.what), mirror = 0;
        Ray reflected = {ray.at(hit.t - 0.01f), ray.way, ray.time};
        // Neighbouring rays mostly meet one surface. Where they do not, each takes its turn.
        for (Mask left = weight > 0 && (Mask(!bounce) || met >= 0); any_of(left);) {
            int what = lane(met, find_first_set(left));
            Mask here = left && met == what;
            left = left && !here;
            Surface surface = surface_at(scene, pictures, ray, p, what);
            Vec seen = shine(scene, pictures, ray, p, what, surface);
            // Capped, as the sensor would before the picture is reduced.
            seen = {fminf(seen.x, 4), fminf(seen.y, 4), fminf(seen.z, 4)};
            sums.colour = sums.colour + either(here, seen * weight, grey(0));
            sums.hand += either(here, surface.skin, 0);
            if (!bounce && what == subject) sums.pip += either(here, surface.pip, 0);
            mirror = either(here, surface.mirror, mirror);
            reflected.way = either(here, reflect(ray.way, surface.normal), reflected.way);
        }
        weight = mirror, ray = reflected;
    }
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
        Real closest, drift = length(scene.solids[i].drift);
        if (!any_of(passes_within(scene.solids[i], ray, drift / 2, closest))) continue;
        if (any_of(drift > 0)) return MOST_RAYS;
        Real pixels = scene.solids[i].ball * scene.camera.focal_x / closest / pitch;
        if (samples < 4) samples = any_of(pixels < 16) ? 4 : MORE_RAYS;  // Small pips would flicker.
    }
    return samples;
}

struct Render {
    const Scene* scenes;
    const Window* windows;
    Pictures pictures;
    int size;
    float* out;

    FN void operator()(long packet) const {
        // Neighbouring rays take a tile of 4 by 8 pixels, so that they mostly do the same thing.
        long area = size * size, number = packet * LANES / area;
        int first = packet * LANES % area, tile = first / 32;
        int left = tile % (size / 4) * 4, top = tile / (size / 4) * 8;
        auto column = [&](int each) { return left + (first + each) % 4; };
        auto row = [&](int each) { return top + (first + each) % 32 / 4; };
        const Window& window = windows[number];
        const Scene& scene = scenes[(int)window.scene];
        Real x = window.x + real(for_lanes<Whole>(column) - size / 2) * window.pitch;
        Real y = window.y + real(for_lanes<Whole>(row) - size / 2) * window.pitch;
        int samples = samples_needed(scene, ray_through(scene.camera, x, y, 0), window.pitch);
        Sums sums = {grey(0), 0, 0};
        for (int i = 0; i < samples; i++) {
            float across = (i + 0.5f) / samples, down = 0.5f / samples + i * 0.618f;
            down -= floorf(down);
            Ray ray = ray_through(scene.camera, x + across * window.pitch, y + down * window.pitch, across - 0.5f);
            if (scene.photo > 0) sums.colour = sums.colour + photo_colour(scene, pictures, ray);
            else trace(scene, pictures, ray, window.subject, sums);
        }
        Real values[CHANNELS] = {sums.colour.x, sums.colour.y, sums.colour.z, sums.hand, sums.pip};
        for (int c = 0; c < CHANNELS; c++) {
            float* plane = out + (number * CHANNELS + c) * area;
            Real mean = values[c] / samples;
            for (int each = 0; each < LANES; each++) plane[row(each) * size + column(each)] = lane(mean, each);
        }
    }
};

// Every lane does the same here, which costs little beside rendering.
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
        float width = 2 * s.half.x, hidden = 0;
        Vec top = s.centre + s.axes[2] * s.half.z, seen = project(camera, top);
        Real size = width * sqrtf(camera.focal_x * camera.focal_y) / seen.z, margin = FAR;
        for (int i = 0; i < 25; i++) {
            Vec p = top + (s.axes[0] * (i % 5 - 2) + s.axes[1] * (i / 5 - 2)) * (0.14f * width);
            Vec at = project(camera, p);
            margin = fminf(margin, fminf(fminf(at.x, FRAME - at.x), fminf(at.y, FRAME - at.y)) / size);
            if (scene.photo > 0) continue;
            Real what = first_hit(scene, {camera.eye, unit(p - camera.eye), 0}).what;
            hidden += any_of(what != which && what != FLOOR);
        }
        Vec sight = unit(top - camera.eye), lean = s.axes[2] - sight * dot(s.axes[2], sight);
        Vec lamp = scene.lamps[which % 2 && is_on(scene.lamps[1])].place;
        Vec shadow = project(camera, top - (lamp - top) * (top.z / fmaxf(lamp.z - top.z, 1)));
        auto one = [](Real value) { return lane(value, 0); };
        out[index] = {s.face, one(seen.x), one(seen.y), one(size),
                      one(dot(lean, camera.right)), one(dot(lean, camera.down)),
                      s.cocked, s.stacked, hidden / 25, one(margin),
                      one(length(s.drift)) / width + s.spin / 2, one(shadow.x), one(shadow.y)};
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
#pragma omp parallel for schedule(dynamic, 64)
    for (long index = 0; index < count; index++) job(index);
    return 0;
}
#endif

extern "C" int render(const Scene* scenes, const Window* windows, long count, long size,
                      const unsigned char* textures, const unsigned char* photos, float* out) {
    return run(Render{scenes, windows, {textures, photos}, (int)size, out}, count * size * size / LANES);
}

extern "C" int survey(const Scene* scenes, long count, Sighting* out) {
    return run(Survey{scenes, out}, count * MOST_SOLIDS);
}
