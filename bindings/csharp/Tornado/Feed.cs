using System;
using static TornadoSim.Interop;
using static TornadoSim.Native;

namespace TornadoSim
{
    /// <summary>Something rigid to draw, whose mesh and colour never change.</summary>
    public struct FeedItem
    {
        public uint Id, Mesh;
        public ulong PieceId;
        public Piece Piece;
        public Colour Colour;
    }

    /// <summary>Where to draw an item's mesh: scale it, turn it, then move it.</summary>
    public struct FeedPose
    {
        public uint Id;
        public Vector Position;
        public Rotation Rotation;
        public Vector Scale;
    }

    /// <summary>
    /// Keeps one picture of a world up to date. After each Update, apply Removed, Added and Poses, in that order.
    /// They fill arrays as a World's methods do.
    /// </summary>
    public sealed class Feed : Resource
    {
        static readonly Filler<int> Gone = (Handle feed, int _, ref List list) => tornado_feed_removed(feed, ref list);
        static readonly Filler<int> New = (Handle feed, int _, ref List list) => tornado_feed_added(feed, ref list);
        static readonly Filler<int> Moved = (Handle feed, int _, ref List list) => tornado_feed_poses(feed, ref list);
        static readonly Filler<uint> Corners = tornado_feed_mesh;

        public Feed() { Check(tornado_feed_new(ref Handle)); }

        /// <summary>Positions are measured from the origin. When that changes, every pose is given again.</summary>
        public void Update(World world, float fraction, Place origin)
        {
            Check(tornado_feed_update(Handle, world.Handle, fraction, origin));
            GC.KeepAlive(world);
        }

        /// <summary>Houses, trees and the like are added only once they are within range of this place.</summary>
        public void SetViewRange(double x, double z, double range) => Check(tornado_feed_set_view_range(Handle, x, z, range));

        public int Removed(ref uint[] ids) => Fill(this, 0, ref ids, Gone);

        public int Added(ref FeedItem[] items) => Fill(this, 0, ref items, New);

        public int Poses(ref FeedPose[] poses) => Fill(this, 0, ref poses, Moved);

        /// <summary>Three corners to a triangle.</summary>
        public int Mesh(uint mesh, ref Vector[] corners) => Fill(this, mesh, ref corners, Corners);

        internal override void Free() => tornado_feed_free(Handle);
    }
}
