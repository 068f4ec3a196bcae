using System;
using static TornadoSim.Interop;
using static TornadoSim.Native;

namespace TornadoSim
{
    /// <summary>Threads that any number of worlds can share.</summary>
    public sealed class Pool : Resource
    {
        public Pool(uint threads) { Check(tornado_pool_new(threads, ref Handle)); }

        internal override void Free() => tornado_pool_free(Handle);
    }

    /// <summary>
    /// A running simulation; tornado.h explains each call. A method that takes an array by reference fills it and
    /// returns the count. It replaces an array that is null or too short, so keep the array from frame to frame.
    /// </summary>
    public sealed class World : Resource
    {
        delegate Status Plain(Handle world, ref List list);

        static readonly Filler<Plain> CallPlain = (Handle world, Plain call, ref List list) => call(world, ref list);
        static readonly Filler<float> AllTransforms = tornado_world_transforms, AllFaces = tornado_world_faces;
        static readonly Filler<float> NewTransforms = tornado_world_changed_transforms;
        static readonly Filler<Slice> Winds = tornado_world_wind_at, Velocities = tornado_world_wind_velocity_at;
        static readonly Plain AllBars = tornado_world_bars, AllBodies = tornado_world_bodies;
        static readonly Plain AllFunnels = tornado_world_funnels, NewBreaks = tornado_world_breaks;
        static readonly Plain NewImpacts = tornado_world_impacts, NewBreakDetails = tornado_world_break_details;
        static readonly Plain AllFragments = tornado_world_fragments, AllDamage = tornado_world_damage;
        static readonly Plain Whole = tornado_world_snapshot, Changing = tornado_world_checkpoint;

        /// <summary>Builds a scene. With no pool, the world starts a thread of its own for each core.</summary>
        public World(Scene scene, Pool pool = null)
        {
            scene.Check(tornado_world_new(scene.Handle, pool?.Handle ?? default(Handle), ref Handle));
            GC.KeepAlive(pool);
        }

        /// <summary>Takes up a world from the first <c>count</c> bytes of a snapshot.</summary>
        public World(byte[] snapshot, int count, Pool pool = null)
        {
            using (var pin = new Pin(snapshot, count))
                Check(tornado_world_from_snapshot(pin.Slice, pool?.Handle ?? default(Handle), ref Handle));
            GC.KeepAlive(pool);
        }

        public void Run(uint ticks) => Check(tornado_world_run(Handle, ticks));

        /// <summary>Does a frame's ticks, and returns how far to draw between the last two.</summary>
        public float Advance(double seconds)
        {
            Check(tornado_world_advance(Handle, seconds, out float fraction));
            return fraction;
        }

        /// <summary>Changes a setting to a value in TOML, at once or over some seconds.</summary>
        public void Set(string key, string value, double seconds = 0) =>
            Check(tornado_world_set(Handle, Utf8(key), Utf8(value), seconds));

        /// <summary>Builds a structure from an inline table of TOML, and returns its id.</summary>
        public uint AddStructure(string table)
        {
            Check(tornado_world_add_structure(Handle, Utf8(table), out uint id));
            return id;
        }

        /// <summary>Adds a copy, turned by yaw degrees, and returns its id as a structure.</summary>
        public uint Place(Prepared prepared, Place at, double yaw = 0)
        {
            Check(tornado_world_place(Handle, prepared.Handle, at, yaw, out uint id));
            GC.KeepAlive(prepared);
            return id;
        }

        public void RemoveStructure(uint id) => Check(tornado_world_remove_structure(Handle, id));

        /// <summary>Drops rigid bodies from an inline table of TOML.</summary>
        public Ids AddBodies(string table)
        {
            Check(tornado_world_add_bodies(Handle, Utf8(table), out Ids ids));
            return ids;
        }

        public void DropBodies(uint index) => Check(tornado_world_drop_bodies(Handle, index));

        public void RemoveBody(ulong id) => Check(tornado_world_remove_body(Handle, id));

        public void ClearBodies() => Check(tornado_world_clear_bodies(Handle));

        /// <summary>Adds a tornado from an inline table of TOML, and returns its index.</summary>
        public uint AddTornado(string table)
        {
            Check(tornado_world_add_tornado(Handle, Utf8(table), out uint index));
            return index;
        }

        public void SteerTornado(uint index, double x, double z, double speed) =>
            Check(tornado_world_steer_tornado(Handle, index, x, z, speed));

        public void RemoveTornado(uint index) => Check(tornado_world_remove_tornado(Handle, index));

        public void Cut(uint bar) => Check(tornado_world_cut(Handle, bar));

        public void Strike(Place place, double radius, double speed) =>
            Check(tornado_world_strike(Handle, place.X, place.Y, place.Z, radius, speed));

        public Counts Counts()
        {
            Check(tornado_world_counts(Handle, out Counts counts));
            return counts;
        }

        public ulong Hash()
        {
            Check(tornado_world_hash(Handle, out ulong hash));
            return hash;
        }

        public double GroundHeight(double x, double z)
        {
            Check(tornado_world_ground_height(Handle, x, z, out double height));
            return height;
        }

        public string Warnings() =>
            Text(this, (Handle world, int _, ref List list) => tornado_world_warnings(world, ref list));

        public int Transforms(float fraction, ref Instance[] all) => Fill(this, fraction, ref all, AllTransforms);

        /// <summary>Only what has changed since the last call. A piece that has gone has a scale of zero.</summary>
        public int ChangedTransforms(float fraction, ref Instance[] changed) =>
            Fill(this, fraction, ref changed, NewTransforms);

        public int Faces(float fraction, ref Face[] faces) => Fill(this, fraction, ref faces, AllFaces);

        public int Bars(ref Bar[] bars) => Fill(this, AllBars, ref bars, CallPlain);

        public int Bodies(ref Body[] bodies) => Fill(this, AllBodies, ref bodies, CallPlain);

        public int Funnels(ref Funnel[] funnels) => Fill(this, AllFunnels, ref funnels, CallPlain);

        /// <summary>The breaks of the last Run or Advance.</summary>
        public int Breaks(ref Break[] breaks) => Fill(this, NewBreaks, ref breaks, CallPlain);

        public void SetBodyPose(ulong id, Pose pose) => Check(tornado_world_set_body_pose(Handle, id, pose));

        public void SetBodyVelocity(ulong id, Vector velocity, Vector spin) =>
            Check(tornado_world_set_body_velocity(Handle, id, velocity, spin));

        public void ApplyImpulse(ulong id, Vector impulse, Place at) =>
            Check(tornado_world_apply_impulse(Handle, id, impulse, at));

        /// <summary>Call this in each frame to make a kinematic body follow your own object.</summary>
        public void MoveBody(ulong id, Pose pose, double seconds) =>
            Check(tornado_world_move_body(Handle, id, pose, seconds));

        /// <summary>What a kinematic body took in the last Run or Advance.</summary>
        public Vector ImpulseOn(ulong id)
        {
            Check(tornado_world_impulse_on(Handle, id, out Vector impulse));
            return impulse;
        }

        public ulong BodyTag(ulong id)
        {
            Check(tornado_world_body_tag(Handle, id, out ulong tag));
            return tag;
        }

        /// <summary>The mesh of a hull, three corners to a triangle, and its centre of mass among its points.</summary>
        public int BodyHull(ulong id, ref Vector[] corners, out Vector centre)
        {
            var found = new Vector();
            int count = Fill(this, 0, ref corners,
                (Handle world, int _, ref List list) => tornado_world_body_hull(world, id, ref list, out found));
            centre = found;
            return count;
        }

        /// <summary>What gave way in each of Breaks, and why.</summary>
        public int BreakDetails(ref BreakDetail[] details) => Fill(this, NewBreakDetails, ref details, CallPlain);

        public string BarName(uint bar) =>
            Text(this, (Handle world, int _, ref List list) => tornado_world_bar_name(world, bar, ref list));

        /// <summary>The blows of the last Run or Advance.</summary>
        public int Impacts(ref Impact[] impacts) => Fill(this, NewImpacts, ref impacts, CallPlain);

        public int Fragments(ref Fragment[] fragments) => Fill(this, AllFragments, ref fragments, CallPlain);

        public int Damage(ref Damage[] buildings) => Fill(this, AllDamage, ref buildings, CallPlain);

        public string MaterialName(int material) =>
            Text(this, (Handle world, int _, ref List list) => tornado_world_material_name(world, material, ref list));

        /// <summary>Whether a ray meets anything but the bodies whose ids are <c>skipped</c>.</summary>
        public bool CastRay(Place from, Vector direction, double range, out Hit hit, params ulong[] skipped)
        {
            using (var pin = new Pin(skipped, skipped.Length))
                Check(tornado_world_cast_ray(Handle, from, direction, range, pin.Slice, out hit));
            return hit.Collider.Kind != ColliderKind.None;
        }

        public bool CastShape(
            QueryShape shape, Place from, Vector direction, double range, out Hit hit, params ulong[] skipped)
        {
            using (var pin = new Pin(skipped, skipped.Length))
                Check(tornado_world_cast_shape(Handle, ref shape, from, direction, range, pin.Slice, out hit));
            return hit.Collider.Kind != ColliderKind.None;
        }

        public int Overlaps(QueryShape shape, Place at, ref ColliderInfo[] colliders) => Fill(this, 0, ref colliders,
            (Handle world, int _, ref List list) => tornado_world_overlaps(world, ref shape, at, ref list));

        public void Punch(Place at, Vector direction, double energy, double radius) =>
            Check(tornado_world_punch(Handle, at, direction, energy, radius));

        /// <summary>The wind at the first <c>count</c> places, as an acceleration.</summary>
        public int WindAt(Place[] places, int count, ref Vector[] winds)
        {
            using (var pin = new Pin(places, count)) return Fill(this, pin.Slice, ref winds, Winds);
        }

        /// <summary>The air's velocity at the first <c>count</c> places.</summary>
        public int WindVelocityAt(Place[] places, int count, ref Vector[] winds)
        {
            using (var pin = new Pin(places, count)) return Fill(this, pin.Slice, ref winds, Velocities);
        }

        public int Snapshot(ref byte[] bytes) => Fill(this, Whole, ref bytes, CallPlain);

        /// <summary>Smaller and quicker than a snapshot, and only good for Restore.</summary>
        public int Checkpoint(ref byte[] bytes) => Fill(this, Changing, ref bytes, CallPlain);

        public void Restore(byte[] bytes, int count)
        {
            using (var pin = new Pin(bytes, count)) Check(tornado_world_restore(Handle, pin.Slice));
        }

        /// <summary>The scene that plays this run again.</summary>
        public Scene Take()
        {
            var scene = new Scene();
            Check(tornado_world_take(Handle, ref scene.Handle));
            return scene;
        }

        internal override void Free() => tornado_world_free(Handle);
    }
}
