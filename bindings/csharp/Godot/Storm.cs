// Both libraries have a Resource. With this line, the name means Godot's throughout the project.
global using Resource = Godot.Resource;

using System.Collections.Generic;
using Godot;
using TornadoSim;

/// <summary>Draws a suburb, whose tornado follows this node. Godot's axes are Tornado's.</summary>
public partial class Storm : Node3D
{
    World world;
    Feed feed;
    uint[] removed;
    FeedItem[] added;
    FeedPose[] poses;
    readonly Dictionary<uint, Mesh> meshes = new();
    readonly Dictionary<Color, Material> materials = new();
    readonly Dictionary<uint, MeshInstance3D> items = new();

    public override void _Ready()
    {
        using (var scene = Scene.Open("suburb")) world = new World(scene);
        feed = new Feed();
    }

    public override void _ExitTree()
    {
        feed?.Dispose();
        world?.Dispose();
    }

    public override void _Process(double delta)
    {
        world.SteerTornado(0, GlobalPosition.X, GlobalPosition.Z, 12);
        feed.Update(world, world.Advance(delta), default);
        for (int i = 0, count = feed.Removed(ref removed); i < count; i++) Remove(removed[i]);
        for (int i = 0, count = feed.Added(ref added); i < count; i++) Add(added[i]);
        for (int i = 0, count = feed.Poses(ref poses); i < count; i++) Move(poses[i]);
    }

    void Remove(uint id)
    {
        items[id].QueueFree();
        items.Remove(id);
    }

    void Add(FeedItem item)
    {
        var colour = new Color(item.Colour.R, item.Colour.G, item.Colour.B);
        if (!materials.ContainsKey(colour)) materials[colour] = new StandardMaterial3D { AlbedoColor = colour };
        if (!meshes.ContainsKey(item.Mesh)) meshes[item.Mesh] = ReadMesh(item.Mesh);
        items[item.Id] = new MeshInstance3D { Mesh = meshes[item.Mesh], MaterialOverride = materials[colour], TopLevel = true };
        AddChild(items[item.Id]);
    }

    void Move(FeedPose pose)
    {
        var turn = new Basis(new Quaternion(pose.Rotation.X, pose.Rotation.Y, pose.Rotation.Z, pose.Rotation.W));
        items[pose.Id].Transform = new Transform3D(turn * Basis.FromScale(Convert(pose.Scale)), Convert(pose.Position));
    }

    /// <summary>Godot's faces are clockwise from outside, so the corners are reversed.</summary>
    Mesh ReadMesh(uint id)
    {
        Vector[] corners = null;
        using var surface = new SurfaceTool();
        surface.Begin(Mesh.PrimitiveType.Triangles);
        surface.SetSmoothGroup(uint.MaxValue);
        for (int i = feed.Mesh(id, ref corners) - 1; i >= 0; i--) surface.AddVertex(Convert(corners[i]));
        surface.GenerateNormals();
        return surface.Commit();
    }

    static Vector3 Convert(Vector vector) => new(vector.X, vector.Y, vector.Z);
}
