// The records of tornado.h, which explains each field. Metres and seconds; right-handed, with y up.

namespace TornadoSim
{
    public enum Piece { Bar, Body, Cube, Fragment }

    public enum Shape { Cube, Sphere, Cylinder, Capsule, Hull }

    public struct Place
    {
        public double X, Y, Z;

        public Place(double x, double y, double z) { X = x; Y = y; Z = z; }

        /// <summary>The same place in left-handed axes, such as Unity's, or back from them.</summary>
        public Place Mirrored => new Place(X, Y, -Z);
    }

    public struct Vector
    {
        public float X, Y, Z;

        /// <summary>The same velocity or acceleration in left-handed axes. Not for a scale or a spin.</summary>
        public Vector Mirrored => new Vector { X = X, Y = Y, Z = -Z };
    }

    /// <summary>A quaternion.</summary>
    public struct Rotation
    {
        public float X, Y, Z, W;

        /// <summary>The same rotation in left-handed axes.</summary>
        public Rotation Mirrored => new Rotation { X = -X, Y = -Y, Z = Z, W = W };
    }

    /// <summary>sRGB, from 0 to 1.</summary>
    public struct Colour { public float R, G, B; }

    /// <summary>A C bool. An array of C#'s own cannot be handed to C as it is.</summary>
    public struct Flag
    {
        public byte Value;

        public static implicit operator bool(Flag flag) => flag.Value != 0;
    }

    public struct Counts { public ulong Ticks, Bars, Points, AwakeBars, Breaks, Bodies, AwakeBodies, MemoryBytes; }

    public struct Ids { public ulong First, Count; }

    /// <summary>TornadoTransform, under a name that engines do not use: where to draw a unit solid.</summary>
    public struct Instance
    {
        public Piece Piece;
        public Shape Shape;
        public ulong Id;
        public Place Position;
        public Rotation Rotation;
        public Vector Scale;
        public Colour Colour;
    }

    public struct Face
    {
        public Place A, B, C;
        public Colour Colour;
        public uint Bar;
        public Flag Loose;
    }

    public struct Bar
    {
        public Place A, B;
        public uint Id;
        public float Load;
        public Flag SplitA, SplitB, Awake;
    }

    public struct Body
    {
        public ulong Id;
        public Place Position;
        public Vector Velocity, Spin;
        public float Mass;
        public Flag Awake;
    }

    public struct Break
    {
        public ulong Tick;
        public Place Position;
        public uint Bar, End;
    }

    public struct Funnel
    {
        public Place Position;
        public double Reach, Height;
        public float Power;
        public Flag Clockwise;
    }
}
