// As much of Unity's API as the import script uses, and a program that runs every such script as Unity would.
using System;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public enum FilterMode { Point, Bilinear, Trilinear }
    public class Object { public string name; public static void DestroyImmediate(Object doomed) {} }
    public class Mesh : Object {}
    public class Component : Object { public GameObject gameObject; public Transform transform; public T GetComponent<T>() { return default(T); } }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public class Transform : Component { public Transform parent; }
    public class BoxCollider : Component {}
    public class MeshRenderer : Component {}
    public class MeshCollider : Component { public Mesh sharedMesh; }
    public class GameObject : Object
    {
        public T[] GetComponentsInChildren<T>() { return new T[0]; }
        public T AddComponent<T>() where T : Component { return null; }
    }
}

#if UNITY_EDITOR
namespace UnityEditor
{
    public enum TextureImporterCompression { Uncompressed, Compressed }
    public class AssetImporter : UnityEngine.Object {}
    public class TextureImporter : AssetImporter
    {
        public UnityEngine.FilterMode filterMode = UnityEngine.FilterMode.Bilinear;
        public TextureImporterCompression textureCompression;
    }
    public class AssetPostprocessor { public string assetPath; public AssetImporter assetImporter; }

    static class Program
    {
        static void Main(string[] textures)
        {
            var types = Assembly.GetExecutingAssembly().GetTypes().Where(t => t.BaseType == typeof(AssetPostprocessor));
            foreach (var path in textures)
            {
                var importer = new TextureImporter();
                foreach (var type in types)
                {
                    var script = (AssetPostprocessor)Activator.CreateInstance(type);
                    script.assetPath = path;
                    script.assetImporter = importer;
                    type.GetMethod("OnPreprocessTexture", BindingFlags.NonPublic | BindingFlags.Instance).Invoke(script, null);
                }
                Console.WriteLine(importer.filterMode);
            }
        }
    }
}
#endif
