// The records of contacts, queries and damage. tornado.h explains each field.

namespace TornadoSim
{
    public enum ColliderKind { None, Ground, Wall, Body, Fragment }

    public enum Part
    {
        None, Frame, Truss, RoofSheet, Wall, Partition, Other,
        Covering, Window, Door, Floor, Foundation, Trunk, Limb, Foliage, Wire, Crossarm
    }

    public enum DamageState { Intact, Damaged, RoofSheetsLost, RoofGone, OuterWallsDown, AllWallsDown, Collapsed }

    public enum BuildingKind { Structure, House, Barn, Tower, CityTower, MobileHome, Tree, Pole, Fence, Car, Prop, Fixed, Pieces }

    public struct ColliderInfo
    {
        public ulong Id;
        public ColliderKind Kind;
        public Part Part;
        public int Building, Material;
        public Flag Loose;
    }

    public enum Cause
    {
        Other, Tension, Compression, Buckling, Bending, Pressure, Suction, Drag,
        Uplift, Sliding, Overturning, Unsupported, Blow, Cut
    }

    public struct BreakDetail
    {
        public ColliderInfo Collider;
        public Cause Cause;
        public float Force;
    }

    public struct Impact
    {
        public ulong Tick;
        public Place Position;
        public ColliderInfo Striker, Struck;
        public Vector Normal;
        public float Speed, Energy;
        public Flag Broke;
    }

    public struct Hit
    {
        public ColliderInfo Collider;
        public Place Position;
        public double Distance;
        public Vector Normal;
    }

    public struct QueryShape
    {
        public Shape Shape;
        public Vector Size;
        public Rotation Rotation;
    }

    public struct Pose
    {
        public Place Position;
        public Rotation Rotation;
    }

    public struct Fragment
    {
        public ColliderInfo Collider;
        public Place Position;
        public Rotation Rotation;
        public Vector Extents, Velocity, Spin;
        public float Mass;
        public Flag Awake;
    }

    public struct Damage
    {
        public double X, Z;
        public uint Building;
        public DamageState State;
        public uint Hits;
        public float PeakGust, BarsBroken, FrameGone, RoofSheetsGone, RoofGone, OuterWallsGone, WallsGone;
        public BuildingKind Kind;
        public int Degree;
        public float Moved, FellToward;
    }
}
