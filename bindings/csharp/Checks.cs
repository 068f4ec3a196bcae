// Every method of the binding, and the layout of every record. scripts/check-bindings runs this.

using System;
using System.Runtime.CompilerServices;
using TornadoSim;

static class Checks
{
    static void Main()
    {
        FailuresBecomeExceptions();
        MirroredInstancesStillSpanTheirBars();
        TornadoesAreSteeredAndSampled();
        BodiesAndFacesComeBack();
        SavedWorldsGoOnToTheSameBits();
        AHouseIsProbedPunchedAndHit();
        ACarIsDrivenIntoACrate();
        CopiesArePlacedAndFed();
    }

    static void Check(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"Checks.cs:{line}: not so");
    }

    static void Fails(Action call, Status status, string naming, [CallerLineNumber] int line = 0)
    {
        try { call(); }
        catch (TornadoException error) when (error.Status == status && error.Message.Contains(naming)) { return; }
        Check(false, line);
    }

    static World Empty(string more = "") => new World(Scene.FromToml("version = 1\n" + more));

    static World StruckBlock()
    {
        var world = Empty();
        world.AddStructure("{ kind = 'lattice', cells = [2, 2, 2] }");
        world.Cut(40);
        world.Strike(new Place(0.5, 3, 0.2), 10, 200);
        world.Run(3);
        return world;
    }

    static void FailuresBecomeExceptions()
    {
        Fails(() => Scene.Open("größe"), Status.BadInput, "größe");
        Fails(() => Scene.Open(null), Status.NullPointer, "NULL");
        var scene = Scene.Open("town");
        scene.Set("gravity", "3.5");
        Check(scene.ToToml().Contains("gravity = 3.5") && Resource.Version.Contains("."));
        var world = Empty();
        Check(world.Warnings().Contains("calm"));
        Check(Empty("ground = { heights = [[0, 4], [0, 4]], size = [10, 10] }").GroundHeight(2.5, 0) == 3);
        Fails(() => world.Advance(double.NaN), Status.BadInput, "NaN");
        world.Dispose();
        world.Dispose();
        Fails(() => world.Run(1), Status.BadHandle, "freed");
    }

    static void MirroredInstancesStillSpanTheirBars()
    {
        var world = StruckBlock();
        Instance[] instances = null;
        Bar[] bars = null;
        Break[] breaks = null;
        int count = world.Transforms(1, ref instances);
        Check(count == world.Bars(ref bars) && (ulong)count == world.Counts().Bars);
        Check(bars[40].SplitB && bars[40].Awake);
        for (int index = 0; index < count; index++)
        {
            Instance bar = instances[index];
            Place at = bar.Position.Mirrored, end = bars[bar.Id].B.Mirrored;
            Rotation q = bar.Rotation.Mirrored;
            // Half its length along its own y axis, which is the middle column of the quaternion's matrix.
            double half = bar.Scale.Y / 2;
            double x = at.X + half * 2 * (q.X * q.Y - q.Z * q.W), z = at.Z + half * 2 * (q.Y * q.Z + q.X * q.W);
            Check(Math.Abs(x - end.X) < 0.01 && Math.Abs(z - end.Z) < 0.01);
        }
        int last = world.Breaks(ref breaks) - 1;
        Check(last > 0 && (breaks[last].End == 0 ? bars[breaks[last].Bar].SplitA : bars[breaks[last].Bar].SplitB));
        world.RemoveStructure(0);
        Check(world.Transforms(1, ref instances) == 0);
    }

    static void TornadoesAreSteeredAndSampled()
    {
        var world = Empty();
        Funnel[] funnels = null;
        Vector[] winds = null;
        Place[] places = { new Place(9000, 5, 0), new Place(15, 5, 0) };
        world.AddTornado("{ model = 'vortex', fade_in = 0, path = { kind = 'still' } }");
        Check(world.WindVelocityAt(places, 2, ref winds) == 2 && winds[0].Z == 0 && winds[1].Mirrored.Z > 10);
        uint index = world.AddTornado("{ fade_in = 0, path = { kind = 'still' } }");
        world.Set("tornado.1.reach", "40", 0.5);
        world.SteerTornado(index, 10, 0, 20);
        world.Run(50);
        Check(world.Funnels(ref funnels) == 2 && funnels[1].Position.X == 10 && funnels[1].Reach == 40);
        world.RemoveTornado(0);
        Check(world.WindAt(places, 2, ref winds) == 2 && winds[0].Y == 0 && winds[1].X < 0 && winds[1].Y > 0);
        var again = new World(world.Take());
        again.Run(50);
        Check(again.Hash() == world.Hash());
    }

    static void BodiesAndFacesComeBack()
    {
        var world = Empty("[[bodies]]\nat = [9, 1, 9]\nmass = 7\ntimes = []");
        Body[] bodies = null;
        Face[] faces = null;
        Ids ids = world.AddBodies("{ at = [0, 50, 0], grid = [2, 1, 1] }");
        world.Run(10);
        world.RemoveBody(ids.First);
        world.DropBodies(0);
        Check(ids.Count == 2 && world.Bodies(ref bodies) == 2 && bodies[0].Velocity.Y < -1 && bodies[1].Mass == 7);
        world.ClearBodies();
        Check(world.Counts().Bodies == 0);
        world.AddStructure(
            "{ kind = 'geometry', vertices = [[0, 0, 0], [4, 0, 0], [0, 3, 0]], faces = [[0, 1, 2], [0, 2, 1]] }");
        Check(world.Faces(1, ref faces) == 2 && faces[1].A.Y + faces[1].B.Y + faces[1].C.Y == 3 && !faces[1].Loose);
    }

    static void AHouseIsProbedPunchedAndHit()
    {
        var world = new World(Scene.FromToml("version = 2\nsolver.kind = 'physical'\nstructure = [{ kind = 'house' }]"));
        ulong ball = world.AddBodies("{ at = [0.55, 0.7, -8], mass = 50, velocity = [0, 0, 40] }").First;
        var from = new Place(0.55, 0.7, -10);
        var south = new Vector { Z = 1 };
        var probe = new QueryShape { Shape = Shape.Sphere, Size = new Vector { X = 0.4f } };
        ColliderInfo[] colliders = null;
        Check(!world.CastRay(from, south, 1, out Hit hit));
        Check(world.CastRay(from, south, 50, out hit) && hit.Collider.Kind == ColliderKind.Body);
        Check(world.CastShape(probe, from, south, 50, out hit, ball) && hit.Normal.Z < -0.9);
        Check(world.Overlaps(probe, new Place(0.55, 0.7, -4.1), ref colliders) == 1 && colliders[0].Part == Part.Wall);

        Impact[] impacts = null;
        Fragment[] fragments = null;
        Damage[] damage = null;
        world.Punch(new Place(-5.95, 1.3, -3.95), south, 1e4, 0.15);
        world.Run(6);
        BreakDetail[] details = null;
        int breaks = world.BreakDetails(ref details);
        int stud = Array.FindIndex(details, 0, breaks, it => it.Collider.Part == Part.Frame);
        Check(stud >= 0 && world.MaterialName(details[stud].Collider.Material) == "timber");
        Check(details[stud].Cause == Cause.Blow && details[stud].Force > 0 && world.BarName(0) == "foundation");
        int count = world.Impacts(ref impacts);
        Check(Array.FindIndex(impacts, 0, count, it => it.Striker.Kind == ColliderKind.Body && it.Speed > 35 && it.Broke) >= 0);
        Check(world.Fragments(ref fragments) > 1 && fragments[1].Mass > 1 && fragments[1].Awake);
        Check(world.Damage(ref damage) == 1 && damage[0].Hits > 0 && damage[0].PeakGust == -1 && damage[0].WallsGone >= 0);
        Check(damage[0].Kind == BuildingKind.House && damage[0].Degree > 0 && damage[0].FellToward == -1);
    }

    static void ACarIsDrivenIntoACrate()
    {
        var world = new World(Scene.FromToml("version = 2\ngravity = 0"));
        ulong car = world.AddBodies("{ sides = [2, 1, 4], kinematic = true, tag = 7 }").First;
        ulong crate = world.AddBodies("{ at = [0, 9, 0] }").First;
        var pose = new Pose { Position = new Place(0, 2, 3), Rotation = new Rotation { W = 1 } };
        world.SetBodyPose(crate, pose);
        world.SetBodyVelocity(crate, new Vector(), new Vector());
        world.ApplyImpulse(crate, new Vector { Z = -1 }, pose.Position);
        world.MoveBody(car, pose, 1);
        world.Run(20);
        Check(world.ImpulseOn(car).Z < -3 && world.BodyTag(car) == 7);

        Vector[] corners = null;
        ulong rock = world.AddBodies("{ shape = 'hull', points = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]] }").First;
        Check(world.BodyHull(rock, ref corners, out Vector centre) == 12 && Math.Abs(centre.Y - 1) < 1e-5);
    }

    static void CopiesArePlacedAndFed()
    {
        var scene = Scene.FromToml("version = 2");
        var world = new World(scene);
        Vector[] corners = { new Vector(), new Vector { X = 2 }, new Vector { Y = 2 }, new Vector { Z = 2 } };
        var tent = new Prepared(scene, corners, new uint[] { 0, 2, 1, 0, 3, 2, 1, 2, 3 }, "colour = [1, 0, 0]");
        uint id = world.Place(tent, new Place(1e6, 0, 0), 90);
        world.Place(new Prepared(scene, "{ kind = 'house' }"), new Place(0, 0, 0));

        var feed = new Feed();
        FeedItem[] items = null;
        FeedPose[] poses = null;
        uint[] gone = null;
        feed.SetViewRange(1e6, 0, 100);
        feed.Update(world, 1, new Place(1e6, 0, 0));
        Check(feed.Added(ref items) == 3 && items[2].Piece == Piece.Bar && items[2].Colour.R == 1 && items[2].Colour.B == 0);
        Check(feed.Poses(ref poses) == 3 && poses[2].Id == items[2].Id && Math.Abs(poses[2].Position.X) < 3);
        Check(feed.Mesh(items[2].Mesh, ref corners) == 3 && poses[2].Scale.Z == 1);
        world.RemoveStructure(id);
        feed.Update(world, 1, new Place(1e6, 0, 0));
        Check(feed.Removed(ref gone) == 3 && feed.Poses(ref poses) == 0);
    }

    static void SavedWorldsGoOnToTheSameBits()
    {
        var world = StruckBlock();
        byte[] whole = null, part = null;
        int wholeCount = world.Snapshot(ref whole), partCount = world.Checkpoint(ref part);
        world.Run(20);
        ulong hash = world.Hash();
        world.Restore(part, partCount);
        using (var pool = new Pool(1))
        {
            foreach (World resumed in new[] { world, new World(whole, wholeCount, pool) })
            {
                resumed.Run(20);
                Check(resumed.Hash() == hash);
            }
        }
    }
}
