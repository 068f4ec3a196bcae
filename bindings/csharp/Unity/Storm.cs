using System.Collections.Generic;
using System.Linq;
using TornadoSim;
using UnityEngine;

/// <summary>Draws a suburb, whose tornado follows this object. Unity's axes are left-handed, so z is mirrored.</summary>
public class Storm : MonoBehaviour
{
    public Material material;

    World world;
    Feed feed;
    uint[] removed;
    FeedItem[] added;
    FeedPose[] poses;
    readonly Dictionary<uint, Mesh> meshes = new Dictionary<uint, Mesh>();
    readonly Dictionary<Color, Material> materials = new Dictionary<Color, Material>();
    readonly Dictionary<uint, Transform> items = new Dictionary<uint, Transform>();

    void Start()
    {
        using (var scene = Scene.Open("suburb")) world = new World(scene);
        feed = new Feed();
    }

    void OnDestroy()
    {
        feed?.Dispose();
        world?.Dispose();
    }

    void Update()
    {
        world.SteerTornado(0, transform.position.x, -transform.position.z, 12);
        feed.Update(world, world.Advance(Time.deltaTime), default(Place));
        for (int i = 0, count = feed.Removed(ref removed); i < count; i++) Remove(removed[i]);
        for (int i = 0, count = feed.Added(ref added); i < count; i++) Add(added[i]);
        for (int i = 0, count = feed.Poses(ref poses); i < count; i++) Move(poses[i]);
    }

    void Remove(uint id)
    {
        Destroy(items[id].gameObject);
        items.Remove(id);
    }

    void Add(FeedItem item)
    {
        var colour = new Color(item.Colour.R, item.Colour.G, item.Colour.B);
        if (!materials.ContainsKey(colour)) materials[colour] = new Material(material) { color = colour };
        if (!meshes.ContainsKey(item.Mesh)) meshes[item.Mesh] = ReadMesh(item.Mesh);
        var piece = new GameObject();
        piece.AddComponent<MeshFilter>().sharedMesh = meshes[item.Mesh];
        piece.AddComponent<MeshRenderer>().sharedMaterial = materials[colour];
        items[item.Id] = piece.transform;
    }

    void Move(FeedPose pose)
    {
        Rotation turn = pose.Rotation.Mirrored;
        items[pose.Id].SetPositionAndRotation(Convert(pose.Position.Mirrored), new Quaternion(turn.X, turn.Y, turn.Z, turn.W));
        items[pose.Id].localScale = Convert(pose.Scale);
    }

    /// <summary>Mirroring turns faces inside out, and reversing their corners turns them back.</summary>
    Mesh ReadMesh(uint id)
    {
        Vector[] corners = null;
        int count = feed.Mesh(id, ref corners);
        var mesh = new Mesh { indexFormat = UnityEngine.Rendering.IndexFormat.UInt32 };
        mesh.vertices = corners.Take(count).Reverse().Select(corner => Convert(corner.Mirrored)).ToArray();
        mesh.triangles = Enumerable.Range(0, count).ToArray();
        mesh.RecalculateNormals();
        return mesh;
    }

    static Vector3 Convert(Vector vector) => new Vector3(vector.X, vector.Y, vector.Z);
}
