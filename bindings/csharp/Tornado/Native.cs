using System;
using System.Runtime.InteropServices;

namespace TornadoSim
{
    /// <summary>The declarations of tornado.h.</summary>
    internal static class Native
    {
#if (UNITY_IOS && !UNITY_EDITOR) || GODOT_IOS || IOS
        // iOS links the static library into the program.
        const string Library = "__Internal";
#else
        const string Library = "tornado_capi";
#endif

        public struct Handle { public ulong Id; }
        public struct Slice { public IntPtr Items; public UIntPtr Count; }
        public struct List { public IntPtr Items; public UIntPtr Capacity, Count; }

        [DllImport(Library)] public static extern IntPtr tornado_version();
        [DllImport(Library)] public static extern IntPtr tornado_last_error();

        [DllImport(Library)] public static extern Status tornado_scene_open(byte[] nameOrPath, ref Handle scene);
        [DllImport(Library)] public static extern Status tornado_scene_from_toml(byte[] toml, ref Handle scene);
        [DllImport(Library)] public static extern Status tornado_scene_set(Handle scene, byte[] key, byte[] value);
        [DllImport(Library)] public static extern Status tornado_scene_to_toml(Handle scene, ref List toml);
        [DllImport(Library)] public static extern Status tornado_scene_free(Handle scene);

        [DllImport(Library)] public static extern Status tornado_feed_new(ref Handle feed);
        [DllImport(Library)] public static extern Status tornado_feed_free(Handle feed);
        [DllImport(Library)]
        public static extern Status tornado_feed_update(Handle feed, Handle world, float fraction, Place origin);
        [DllImport(Library)]
        public static extern Status tornado_feed_set_view_range(Handle feed, double x, double z, double range);
        [DllImport(Library)] public static extern Status tornado_feed_removed(Handle feed, ref List ids);
        [DllImport(Library)] public static extern Status tornado_feed_added(Handle feed, ref List items);
        [DllImport(Library)] public static extern Status tornado_feed_poses(Handle feed, ref List poses);
        [DllImport(Library)] public static extern Status tornado_feed_mesh(Handle feed, uint mesh, ref List corners);

        [DllImport(Library)] public static extern Status tornado_prepare(Handle scene, byte[] table, ref Handle prepared);
        [DllImport(Library)]
        public static extern Status tornado_prepare_mesh(
            Handle scene, Slice vertices, Slice triangles, byte[] keys, ref Handle prepared);
        [DllImport(Library)] public static extern Status tornado_prepared_free(Handle prepared);
        [DllImport(Library)]
        public static extern Status tornado_world_place(Handle world, Handle prepared, Place at, double yaw, out uint id);

        [DllImport(Library)] public static extern Status tornado_pool_new(uint threads, ref Handle pool);
        [DllImport(Library)] public static extern Status tornado_pool_free(Handle pool);
        [DllImport(Library)] public static extern Status tornado_world_new(Handle scene, Handle pool, ref Handle world);
        [DllImport(Library)] public static extern Status tornado_world_free(Handle world);
        [DllImport(Library)] public static extern Status tornado_world_run(Handle world, uint ticks);
        [DllImport(Library)]
        public static extern Status tornado_world_advance(Handle world, double seconds, out float fraction);

        [DllImport(Library)]
        public static extern Status tornado_world_set(Handle world, byte[] key, byte[] value, double seconds);
        [DllImport(Library)]
        public static extern Status tornado_world_add_structure(Handle world, byte[] table, out uint id);
        [DllImport(Library)] public static extern Status tornado_world_remove_structure(Handle world, uint id);
        [DllImport(Library)]
        public static extern Status tornado_world_add_bodies(Handle world, byte[] table, out Ids ids);
        [DllImport(Library)] public static extern Status tornado_world_drop_bodies(Handle world, uint index);
        [DllImport(Library)] public static extern Status tornado_world_remove_body(Handle world, ulong id);
        [DllImport(Library)] public static extern Status tornado_world_clear_bodies(Handle world);
        [DllImport(Library)]
        public static extern Status tornado_world_add_tornado(Handle world, byte[] table, out uint index);
        [DllImport(Library)]
        public static extern Status tornado_world_steer_tornado(
            Handle world, uint index, double x, double z, double speed);
        [DllImport(Library)] public static extern Status tornado_world_remove_tornado(Handle world, uint index);
        [DllImport(Library)] public static extern Status tornado_world_cut(Handle world, uint bar);
        [DllImport(Library)]
        public static extern Status tornado_world_strike(
            Handle world, double x, double y, double z, double radius, double speed);

        [DllImport(Library)] public static extern Status tornado_world_counts(Handle world, out Counts counts);
        [DllImport(Library)] public static extern Status tornado_world_hash(Handle world, out ulong hash);
        [DllImport(Library)]
        public static extern Status tornado_world_ground_height(Handle world, double x, double z, out double height);
        [DllImport(Library)] public static extern Status tornado_world_warnings(Handle world, ref List text);
        [DllImport(Library)]
        public static extern Status tornado_world_transforms(Handle world, float fraction, ref List transforms);
        [DllImport(Library)]
        public static extern Status tornado_world_changed_transforms(Handle world, float fraction, ref List transforms);
        [DllImport(Library)]
        public static extern Status tornado_world_faces(Handle world, float fraction, ref List faces);
        [DllImport(Library)] public static extern Status tornado_world_bars(Handle world, ref List bars);
        [DllImport(Library)] public static extern Status tornado_world_bodies(Handle world, ref List bodies);
        [DllImport(Library)] public static extern Status tornado_world_funnels(Handle world, ref List funnels);
        [DllImport(Library)] public static extern Status tornado_world_breaks(Handle world, ref List breaks);
        [DllImport(Library)]
        public static extern Status tornado_world_wind_at(Handle world, Slice places, ref List winds);
        [DllImport(Library)]
        public static extern Status tornado_world_wind_velocity_at(Handle world, Slice places, ref List winds);

        [DllImport(Library)] public static extern Status tornado_world_impacts(Handle world, ref List impacts);
        [DllImport(Library)] public static extern Status tornado_world_break_details(Handle world, ref List details);
        [DllImport(Library)] public static extern Status tornado_world_bar_name(Handle world, uint bar, ref List name);
        [DllImport(Library)] public static extern Status tornado_world_fragments(Handle world, ref List fragments);
        [DllImport(Library)] public static extern Status tornado_world_damage(Handle world, ref List buildings);
        [DllImport(Library)]
        public static extern Status tornado_world_material_name(Handle world, int material, ref List name);
        [DllImport(Library)]
        public static extern Status tornado_world_cast_ray(
            Handle world, Place from, Vector direction, double range, Slice skipped, out Hit hit);
        [DllImport(Library)]
        public static extern Status tornado_world_cast_shape(
            Handle world, ref QueryShape shape, Place from, Vector direction, double range, Slice skipped, out Hit hit);
        [DllImport(Library)]
        public static extern Status tornado_world_overlaps(Handle world, ref QueryShape shape, Place at, ref List colliders);
        [DllImport(Library)]
        public static extern Status tornado_world_punch(
            Handle world, Place at, Vector direction, double energy, double radius);

        [DllImport(Library)] public static extern Status tornado_world_set_body_pose(Handle world, ulong id, Pose pose);
        [DllImport(Library)]
        public static extern Status tornado_world_set_body_velocity(Handle world, ulong id, Vector velocity, Vector spin);
        [DllImport(Library)]
        public static extern Status tornado_world_apply_impulse(Handle world, ulong id, Vector impulse, Place at);
        [DllImport(Library)]
        public static extern Status tornado_world_move_body(Handle world, ulong id, Pose pose, double seconds);
        [DllImport(Library)]
        public static extern Status tornado_world_impulse_on(Handle world, ulong id, out Vector impulse);
        [DllImport(Library)] public static extern Status tornado_world_body_tag(Handle world, ulong id, out ulong tag);
        [DllImport(Library)]
        public static extern Status tornado_world_body_hull(Handle world, ulong id, ref List corners, out Vector centre);

        [DllImport(Library)] public static extern Status tornado_world_snapshot(Handle world, ref List bytes);
        [DllImport(Library)] public static extern Status tornado_world_checkpoint(Handle world, ref List bytes);
        [DllImport(Library)] public static extern Status tornado_world_restore(Handle world, Slice bytes);
        [DllImport(Library)]
        public static extern Status tornado_world_from_snapshot(Slice bytes, Handle pool, ref Handle world);
        [DllImport(Library)] public static extern Status tornado_world_take(Handle world, ref Handle scene);
    }
}
