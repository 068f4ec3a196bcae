// A tornado passes a house, drawn by three.js.

import * as THREE from "three";
import init, { Feed, Scene, World } from "../types/tornado.js";

const MOST_ITEMS = 20_000;
const MOST_CORNERS = 500_000;

await init();
const world = new World(Scene.open("house"));
const feed = new Feed();

const batch = new THREE.BatchedMesh(MOST_ITEMS, MOST_CORNERS, 0, new THREE.MeshLambertMaterial());
batch.frustumCulled = false;
/** The batch's own numbers for the feed's meshes and items. */
const geometries = new Map<number, number>();
const instances = new Map<number, number>();

function geometryOf(mesh: number): number {
  let own = geometries.get(mesh);
  if (own === undefined) {
    const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(feed.mesh(mesh), 3));
    geometry.computeVertexNormals();
    geometries.set(mesh, (own = batch.addGeometry(geometry)));
  }
  return own;
}

function applyFeed(): void {
  for (const id of feed.removed()) batch.deleteInstance(instances.get(id) as number);
  const added = feed.added();
  for (let at = 0; at < added.length; at += 3) {
    const [id = 0, mesh = 0, colour] = added.subarray(at);
    const instance = batch.addInstance(geometryOf(mesh));
    instances.set(id, instance);
    batch.setColorAt(instance, new THREE.Color(colour));
  }
  const [poses, item] = [feed.poses(), new THREE.Object3D()];
  for (let at = 0; at < poses.length; at += 11) {
    item.position.fromArray(poses, at + 1);
    item.quaternion.fromArray(poses, at + 4);
    item.scale.fromArray(poses, at + 8);
    item.updateMatrix();
    batch.setMatrixAt(instances.get(poses[at] as number) as number, item.matrix);
  }
}

const ground = new THREE.Mesh(new THREE.CircleGeometry(500), new THREE.MeshLambertMaterial({ color: "#5c7a45" }));
const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(1, 2, 3);
const stage = new THREE.Scene().add(batch, ground.rotateX(-Math.PI / 2), sun, new THREE.AmbientLight("white", 1));
stage.background = new THREE.Color("#9aa7b3");

const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight);
camera.position.set(18, 10, 28);
camera.lookAt(0, 3, 0);
const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  feed.update(world, world.advance(timer.update().getDelta()));
  applyFeed();
  renderer.render(stage, camera);
  document.title = `Tick ${world.ticks} - Tornado in three.js`;
});
