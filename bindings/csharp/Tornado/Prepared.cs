using static TornadoSim.Interop;
using static TornadoSim.Native;

namespace TornadoSim
{
    /// <summary>A structure that has been built for World.Place. Make it on any thread: that holds up no world.</summary>
    public sealed class Prepared : Resource
    {
        /// <summary>From an inline table of TOML, for a world of this scene.</summary>
        public Prepared(Scene scene, string table)
        {
            scene.Check(tornado_prepare(scene.Handle, Utf8(table), ref Handle));
        }

        /// <summary>From a mesh, with any other keys of a geometry structure.</summary>
        public Prepared(Scene scene, Vector[] vertices, uint[] triangles, string keys = "")
        {
            using (Pin places = new Pin(vertices, vertices?.Length ?? 0), corners = new Pin(triangles, triangles?.Length ?? 0))
                scene.Check(tornado_prepare_mesh(scene.Handle, places.Slice, corners.Slice, Utf8(keys), ref Handle));
        }

        internal override void Free() => tornado_prepared_free(Handle);
    }
}
