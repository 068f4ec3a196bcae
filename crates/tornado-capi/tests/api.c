// Every call of the C API, used rightly and wrongly. scripts/check-bindings runs this, under Valgrind too.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tornado.h"

#define CHECK(fact) check(fact, #fact, __LINE__)
#define OK(call) CHECK((call) == TORNADO_STATUS_OK)
#define FAILS(call, status, naming) CHECK((call) == TORNADO_STATUS_##status && strstr(tornado_last_error(), naming))
#define ROOM(array) {array, sizeof array / sizeof *array, 0}

static const char *const BLOCK = "{ kind = 'lattice', cells = [2, 2, 2] }";
static const TornadoPool OWN_THREADS = {0};
static TornadoTransform transforms[500];

static void check(bool holds, const char *fact, int line) {
  if (!holds) {
    fprintf(stderr, "api.c:%d: not so: %s\nThe last error: %s\n", line, fact, tornado_last_error());
    exit(EXIT_FAILURE);
  }
}

static TornadoWorld world_of(const char *toml) {
  TornadoScene scene = {0};
  TornadoWorld world = {0};
  OK(tornado_scene_from_toml(toml, &scene));
  OK(tornado_world_new(scene, OWN_THREADS, &world));
  OK(tornado_scene_free(scene));
  return world;
}

static TornadoWorld world_with_block(void) {
  TornadoWorld world = world_of("version = 1");
  uint32_t id;
  OK(tornado_world_add_structure(world, BLOCK, &id));
  CHECK(id == 0);
  return world;
}

static TornadoCounts counts_of(TornadoWorld world) {
  TornadoCounts counts;
  OK(tornado_world_counts(world, &counts));
  return counts;
}

static uint64_t hash_after(TornadoWorld world, uint32_t ticks) {
  uint64_t hash;
  OK(tornado_world_run(world, ticks));
  OK(tornado_world_hash(world, &hash));
  return hash;
}

static void handles_that_name_nothing_are_refused(void) {
  TornadoScene scene = {0};
  TornadoWorld none = {0}, first = world_of("version = 1");
  FAILS(tornado_world_run(none, 1), BAD_HANDLE, "zero");
  OK(tornado_world_free(first));
  TornadoWorld second = world_of("version = 1");
  FAILS(tornado_world_run(first, 1), BAD_HANDLE, "freed");
  FAILS(tornado_world_free(first), BAD_HANDLE, "freed");
  scene.id = second.id;
  FAILS(tornado_scene_free(scene), BAD_HANDLE, "scene");
  OK(tornado_world_free(second));
}

static void bad_arguments_are_refused_and_change_nothing(void) {
  TornadoScene scene = {0};
  TornadoPool pool = {0};
  TornadoWorld world = world_of("version = 1\n[[tornado]]\n[[structure]]\nkind = 'town'\ntowers = 2\nlitter = 0");
  TornadoListTransform list = ROOM(transforms), nowhere = {NULL, 1000000, 0};
  uint64_t hash = hash_after(world, 1);
  uint32_t id;
  float fraction;
  FAILS(tornado_scene_open(NULL, &scene), NULL_POINTER, "name_or_path");
  FAILS(tornado_scene_open("town", NULL), NULL_POINTER, "scene");
  FAILS(tornado_scene_open("twon", &scene), BAD_INPUT, "`town`");
  FAILS(tornado_scene_open("\xff", &scene), BAD_INPUT, "UTF-8");
  FAILS(tornado_pool_new(0, &pool), BAD_INPUT, "threads");
  FAILS(tornado_world_add_structure(world, BLOCK, NULL), NULL_POINTER, "id");
  FAILS(tornado_world_add_structure(world, "{ kind = 'lattice', spacing = nan }", &id), BAD_INPUT, "spacing");
  FAILS(tornado_world_advance(world, 1, NULL), NULL_POINTER, "fraction");
  FAILS(tornado_world_advance(world, NAN, &fraction), BAD_INPUT, "NaN");
  FAILS(tornado_world_transforms(world, NAN, &list), BAD_INPUT, "NaN");
  FAILS(tornado_world_transforms(world, 1, &nowhere), NULL_POINTER, "items");
  FAILS(tornado_world_steer_tornado(world, 0, NAN, 0, 5), BAD_INPUT, "points");
  FAILS(tornado_world_steer_tornado(world, 1, 0, 0, 5), BAD_INPUT, "tornado.1");
  FAILS(tornado_world_strike(world, 0, NAN, 0, 5, 5), BAD_INPUT, "NaN");
  FAILS(tornado_world_set(world, "gravity", "3", NAN), BAD_INPUT, "NaN");
  FAILS(tornado_world_cut(world, 999999), BAD_INPUT, "999999");
  CHECK(scene.id == 0 && pool.id == 0 && hash_after(world, 0) == hash);
  OK(tornado_world_free(world));
}

static void a_short_list_is_left_alone_and_loses_no_change(void) {
  TornadoWorld world = world_with_block();
  TornadoListTransform one = {transforms, 1, 0}, list = ROOM(transforms);
  uint64_t bars = counts_of(world).bars;
  transforms[0].id = 777;
  FAILS(tornado_world_changed_transforms(world, 1, &one), SHORT_BUFFER, "room for 1");
  CHECK(one.count == bars && transforms[0].id == 777);
  OK(tornado_world_run(world, 1));
  OK(tornado_world_changed_transforms(world, 1, &list));
  CHECK(list.count == bars && transforms[0].piece == TORNADO_PIECE_BAR && transforms[0].scale.y > 1.9f);
  OK(tornado_world_changed_transforms(world, 1, &list));
  CHECK(list.count == 0);
  OK(tornado_world_remove_structure(world, 0));
  OK(tornado_world_changed_transforms(world, 1, &list));
  CHECK(list.count == bars && transforms[0].scale.y == 0);
  OK(tornado_world_free(world));
}

static void cuts_and_strikes_break_bars(void) {
  static TornadoBar bars[500];
  static TornadoBreak breaks[1000];
  TornadoWorld world = world_with_block();
  TornadoListBar bar_list = ROOM(bars);
  TornadoListBreak break_list = ROOM(breaks);
  OK(tornado_world_cut(world, 40));
  OK(tornado_world_bars(world, &bar_list));
  CHECK(bar_list.count == counts_of(world).bars && bars[40].id == 40 && bars[40].split[1] && !bars[41].split[1]);
  uint64_t cut = counts_of(world).breaks;
  OK(tornado_world_strike(world, 0.5, 3, 0, 10, 200));
  OK(tornado_world_run(world, 5));
  OK(tornado_world_breaks(world, &break_list));
  CHECK(cut > 0 && break_list.count > cut && break_list.count == counts_of(world).breaks && breaks[0].tick < 5);
  OK(tornado_world_free(world));
}

static void a_tornado_is_steered_and_its_take_plays_again(void) {
  TornadoWorld world = world_of("version = 1"), again = {0};
  TornadoScene take = {0};
  TornadoFunnel funnel[1];
  TornadoListFunnel funnels = ROOM(funnel);
  TornadoPlace places[2] = {{15, 5, 0}, {9000, 5, 0}};
  TornadoSlicePlace asked = {places, 2};
  TornadoVector winds[2];
  TornadoListVector answers = ROOM(winds);
  uint32_t index;
  float fraction;
  OK(tornado_world_add_tornado(world, "{ fade_in = 0, path = { kind = 'still' } }", &index));
  OK(tornado_world_set(world, "tornado.0.reach", "40", 0.5));
  OK(tornado_world_steer_tornado(world, index, 10, 0, 20));
  OK(tornado_world_run(world, 49));
  OK(tornado_world_advance(world, 0.03, &fraction));
  OK(tornado_world_funnels(world, &funnels));
  CHECK(fabsf(fraction - 0.5f) < 1e-3f && funnels.count == 1 && funnel->position.x == 10 && funnel->reach == 40);
  OK(tornado_world_wind_at(world, asked, &answers));
  CHECK(answers.count == 2 && winds[0].x < 0 && winds[0].y > 0 && winds[1].y == 0);

  OK(tornado_world_take(world, &take));
  OK(tornado_world_new(take, OWN_THREADS, &again));
  CHECK(hash_after(again, 50) == hash_after(world, 0));
  OK(tornado_world_remove_tornado(world, index));
  OK(tornado_world_add_tornado(world, "{ model = 'vortex', fade_in = 0, path = { kind = 'still' } }", &index));
  OK(tornado_world_wind_velocity_at(world, asked, &answers));
  CHECK(index == 0 && fabsf(winds[0].z) > 10 && winds[1].z == 0);
  OK(tornado_scene_free(take));
  OK(tornado_world_free(again));
  OK(tornado_world_free(world));
}

static void bodies_come_and_go(void) {
  TornadoWorld world = world_of("version = 1\n[[bodies]]\nat = [9, 1, 9]\ntimes = []");
  TornadoBody bodies[3];
  TornadoListBody body_list = ROOM(bodies);
  TornadoListTransform list = ROOM(transforms);
  TornadoIds ids;
  OK(tornado_world_add_bodies(world, "{ shape = 'sphere', at = [0, 50, 0], grid = [2, 1, 1], mass = 3 }", &ids));
  OK(tornado_world_run(world, 10));
  OK(tornado_world_remove_body(world, ids.first));
  OK(tornado_world_drop_bodies(world, 0));
  OK(tornado_world_bodies(world, &body_list));
  CHECK(ids.count == 2 && body_list.count == 2 && bodies[0].id == ids.first + 1);
  CHECK(bodies[0].mass == 3 && bodies[0].velocity.y < -1);
  OK(tornado_world_transforms(world, 1, &list));
  CHECK(list.count == 2 && transforms[0].piece == TORNADO_PIECE_BODY && transforms[0].shape == TORNADO_SHAPE_SPHERE);
  OK(tornado_world_clear_bodies(world));
  CHECK(counts_of(world).bodies == 0);
  OK(tornado_world_free(world));
}

static void saved_worlds_go_on_to_the_same_bits(void) {
  static uint8_t whole[200000], part[200000];
  TornadoWorld world = world_with_block(), copy = {0};
  TornadoListU8 snapshot = ROOM(whole), checkpoint = ROOM(part);
  TornadoPool pool = {0};
  OK(tornado_world_strike(world, 0.5, 3, 0, 10, 100));
  OK(tornado_world_snapshot(world, &snapshot));
  OK(tornado_world_checkpoint(world, &checkpoint));
  uint64_t hash = hash_after(world, 20);
  OK(tornado_world_restore(world, (TornadoSliceU8){part, checkpoint.count}));
  CHECK(counts_of(world).ticks == 0 && hash_after(world, 20) == hash);
  OK(tornado_pool_new(1, &pool));
  FAILS(tornado_world_from_snapshot((TornadoSliceU8){whole, snapshot.count - 1}, pool, &copy), BAD_INPUT, "damaged");
  OK(tornado_world_from_snapshot((TornadoSliceU8){whole, snapshot.count}, pool, &copy));
  OK(tornado_pool_free(pool));
  CHECK(hash_after(copy, 20) == hash);
  OK(tornado_world_free(copy));
  OK(tornado_world_free(world));
}

static void the_ground_is_the_levels_own(void) {
  TornadoWorld world = world_of("version = 1\nground = { heights = [[0, 4], [0, 4]], size = [10, 10] }");
  double height;
  OK(tornado_world_ground_height(world, 2.5, 0, &height));
  CHECK(height == 3);
  FAILS(tornado_world_ground_height(world, NAN, 0, &height), BAD_INPUT, "NaN");
  OK(tornado_world_free(world));
}

static void text_and_faces_come_back(void) {
  static char letters[10000];
  TornadoListCChar text = ROOM(letters);
  TornadoScene scene = {0};
  OK(tornado_scene_open("town", &scene));
  OK(tornado_scene_set(scene, "gravity", "3.5"));
  OK(tornado_scene_to_toml(scene, &text));
  CHECK(strstr(letters, "gravity = 3.5") && text.count == strlen(letters) + 1 && strchr(tornado_version(), '.'));
  OK(tornado_scene_free(scene));

  TornadoWorld world = world_of("version = 1\n[[structure]]\nkind = 'geometry'\n"
                                "vertices = [[0, 0, 0], [4, 0, 0], [0, 3, 0]]\nfaces = [[0, 1, 2]]");
  TornadoFace face[1];
  TornadoListFace faces = ROOM(face);
  OK(tornado_world_faces(world, 1, &faces));
  CHECK(faces.count == 1 && face->corners[1].x == 4 && face->corners[2].y == 3 && !face->loose);
  OK(tornado_world_warnings(world, &text));
  CHECK(strstr(letters, "calm"));
  OK(tornado_world_free(world));
}

static void a_house_is_probed_punched_and_hit(void) {
  TornadoWorld world = world_of("version = 2\nsolver.kind = 'physical'\nstructure = [{ kind = 'house' }]");
  const TornadoPlace from = {0.55, 0.7, -10};
  const TornadoVector south = {0, 0, 1};
  TornadoIds ball;
  OK(tornado_world_add_bodies(world, "{ at = [0.55, 0.7, -8], mass = 50, velocity = [0, 0, 40] }", &ball));
  const TornadoSliceU64 none = {NULL, 0}, own = {&ball.first, 1};

  TornadoHit hit;
  OK(tornado_world_cast_ray(world, from, south, 1, none, &hit));
  CHECK(hit.collider.kind == TORNADO_COLLIDER_KIND_NONE);
  OK(tornado_world_cast_ray(world, from, south, 50, none, &hit));
  CHECK(hit.collider.kind == TORNADO_COLLIDER_KIND_BODY && hit.collider.building == -1);
  TornadoQueryShape probe = {TORNADO_SHAPE_SPHERE, {0.4f, 0, 0}, {0, 0, 0, 1}};
  OK(tornado_world_cast_shape(world, &probe, from, south, 50, own, &hit));
  CHECK(hit.collider.part == TORNADO_PART_WALL && hit.normal.z < -0.9 && fabs(hit.distance - 5.8) < 0.01);
  static TornadoColliderInfo colliders[200];
  TornadoListColliderInfo found = ROOM(colliders);
  OK(tornado_world_overlaps(world, &probe, (TornadoPlace){0.55, 0.7, -4.1}, &found));
  CHECK(found.count == 1 && colliders->id == hit.collider.id);
  probe.shape = 9;
  FAILS(tornado_world_overlaps(world, &probe, from, &found), BAD_INPUT, "shape 9");

  OK(tornado_world_punch(world, (TornadoPlace){-5.95, 1.3, -3.95}, south, 1e4, 0.15));
  OK(tornado_world_run(world, 6));
  char letters[20];
  TornadoListCChar name = ROOM(letters);
  static TornadoBreakDetail detail[200];
  TornadoListBreakDetail details = ROOM(detail);
  OK(tornado_world_break_details(world, &details));
  const TornadoBreakDetail *stud = detail;
  while (stud + 1 < detail + details.count && stud->collider.part != TORNADO_PART_FRAME) stud++;
  CHECK(stud->collider.part == TORNADO_PART_FRAME && stud->collider.building == 0);
  CHECK(stud->cause == TORNADO_CAUSE_BLOW && stud->force > 0);
  OK(tornado_world_bar_name(world, 0, &name));
  CHECK(!strcmp(letters, "foundation"));
  FAILS(tornado_world_bar_name(world, 1000000, &name), BAD_INPUT, "no bar");
  OK(tornado_world_material_name(world, stud->collider.material, &name));
  CHECK(!strcmp(letters, "timber"));

  static TornadoImpact impact[200];
  static TornadoFragment fragment[200];
  TornadoDamage damage[1];
  TornadoListImpact impacts = ROOM(impact);
  TornadoListFragment fragments = ROOM(fragment);
  TornadoListDamage buildings = ROOM(damage);
  OK(tornado_world_impacts(world, &impacts));
  OK(tornado_world_fragments(world, &fragments));
  OK(tornado_world_damage(world, &buildings));
  CHECK(impacts.count > 0 && impact->energy >= 50 && fragments.count > 1 && fragment->collider.loose);
  CHECK(damage->hits > 0 && damage->state >= TORNADO_DAMAGE_STATE_DAMAGED && damage->peak_gust == -1);
  CHECK(damage->kind == TORNADO_BUILDING_KIND_HOUSE && damage->degree > 0 && damage->fell_toward == -1);
  OK(tornado_world_free(world));
}

static void a_hull_gives_its_mesh(void) {
  TornadoWorld world = world_of("version = 2\n"
                                "bodies = [{ shape = 'hull', points = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]] }, {}]");
  TornadoVector corner[12], centre;
  TornadoListVector corners = ROOM(corner);
  OK(tornado_world_body_hull(world, 0, &corners, &centre));
  CHECK(corners.count == 12 && fabs(centre.x - 1) < 1e-5 && fabs(corner->x) < 0.501);
  FAILS(tornado_world_body_hull(world, 1, &corners, NULL), BAD_INPUT, "no hull");
  OK(tornado_world_free(world));
}

static void a_car_is_driven_into_a_crate(void) {
  TornadoWorld world = world_of("version = 2\ngravity = 0\n"
                                "bodies = [{ sides = [2, 1, 4], kinematic = true, tag = 7 }, { at = [0, 9, 0] }]");
  const TornadoVector still = {0, 0, 0};
  TornadoPose pose = {{0, 2, 3}, {0, 0, 0, 1}};
  OK(tornado_world_set_body_pose(world, 1, pose));
  OK(tornado_world_set_body_velocity(world, 1, still, still));
  OK(tornado_world_apply_impulse(world, 1, (TornadoVector){0, 0, -1}, pose.position));
  OK(tornado_world_move_body(world, 0, pose, 1));
  OK(tornado_world_run(world, 20));
  TornadoVector impulse;
  uint64_t tag;
  OK(tornado_world_impulse_on(world, 0, &impulse));
  OK(tornado_world_body_tag(world, 0, &tag));
  CHECK(impulse.z < -3 && tag == 7);
  FAILS(tornado_world_move_body(world, 5, pose, 1), BAD_INPUT, "no body 5");
  OK(tornado_world_free(world));
}

static void copies_are_placed_and_fed(void) {
  TornadoScene scene = {0};
  TornadoWorld world = world_of("version = 2");
  TornadoPrepared tent = {0}, house = {0};
  const TornadoVector vertices[] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
  const uint32_t triangles[] = {0, 2, 1, 0, 3, 2, 1, 2, 3, 1, 2, 9};
  const TornadoSliceVector places = {vertices, 4};
  OK(tornado_scene_from_toml("version = 2", &scene));
  FAILS(tornado_prepare_mesh(scene, places, (TornadoSliceU32){triangles, 8}, "", &tent), BAD_INPUT, "three numbers");
  FAILS(tornado_prepare_mesh(scene, places, (TornadoSliceU32){triangles, 12}, "", &tent), BAD_INPUT, "9");
  OK(tornado_prepare_mesh(scene, places, (TornadoSliceU32){triangles, 9}, "colour = [1, 0, 0]", &tent));
  OK(tornado_prepare(scene, "{ kind = 'house' }", &house));
  const TornadoPlace far = {1e6, 0, 0};
  uint32_t id, gone[3];
  FAILS(tornado_world_place(world, house, far, NAN, &id), BAD_INPUT, "yaw");
  OK(tornado_world_place(world, house, (TornadoPlace){0, 0, 0}, 0, &id));
  OK(tornado_world_place(world, tent, far, 90, &id));

  TornadoFeed feed = {0};
  TornadoFeedItem item[3];
  TornadoFeedPose pose[3];
  TornadoVector corner[3];
  TornadoListFeedItem items = ROOM(item);
  TornadoListFeedPose poses = ROOM(pose);
  TornadoListVector corners = ROOM(corner);
  TornadoListU32 ids = ROOM(gone);
  OK(tornado_feed_new(&feed));
  OK(tornado_feed_set_view_range(feed, 1e6, 0, 100));
  OK(tornado_feed_update(feed, world, 1, far));
  OK(tornado_feed_added(feed, &items));
  OK(tornado_feed_poses(feed, &poses));
  OK(tornado_feed_mesh(feed, item[2].mesh, &corners));
  FAILS(tornado_feed_mesh(feed, 99, &corners), BAD_INPUT, "no mesh 99");
  CHECK(items.count == 3 && item[2].colour[0] == 1 && poses.count == 3 && fabs(pose[2].position.x) < 3);
  OK(tornado_world_remove_structure(world, id));
  OK(tornado_feed_update(feed, world, 1, far));
  OK(tornado_feed_removed(feed, &ids));
  CHECK(ids.count == 3);
  OK(tornado_feed_free(feed));
  OK(tornado_prepared_free(tent));
  OK(tornado_prepared_free(house));
  OK(tornado_scene_free(scene));
  OK(tornado_world_free(world));
}

int main(void) {
  handles_that_name_nothing_are_refused();
  bad_arguments_are_refused_and_change_nothing();
  a_short_list_is_left_alone_and_loses_no_change();
  cuts_and_strikes_break_bars();
  a_tornado_is_steered_and_its_take_plays_again();
  bodies_come_and_go();
  saved_worlds_go_on_to_the_same_bits();
  the_ground_is_the_levels_own();
  text_and_faces_come_back();
  a_house_is_probed_punched_and_hit();
  a_hull_gives_its_mesh();
  a_car_is_driven_into_a_crate();
  copies_are_placed_and_fed();
  return EXIT_SUCCESS;
}
