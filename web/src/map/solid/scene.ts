/** The 3D map. It is loaded on demand, with three.js, and draws only when something has changed. */

import {
  AmbientLight,
  Box3,
  BoxGeometry,
  Color,
  DirectionalLight,
  InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PerspectiveCamera,
  PlaneGeometry,
  Raycaster,
  ShadowMaterial,
  Scene as Stage,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { MapControls } from "three/examples/jsm/controls/MapControls.js";
import { type Card, centre, neighbour, type Placement, place } from "../layout";
import type { Palette } from "../palette";
import type { Moment, Scene, Target } from "../scene";
import { markFirstMap, NextFrame, type Surface } from "../surface";
import type { Point } from "../symbols";
import { letter } from "./lettering";
import { buildModel, type Model, type Solid } from "./model";

const FIELD_OF_VIEW = 26;
const FROM_THE_FRONT = new Vector3(0.075, 0.82, 0.6).normalize();
const MAX_WITH_SHADOWS = 4000;

interface Built {
  scene: Scene;
  time: number;
  palette: Palette;
  placement: Placement;
  model: Model;
  meshes: InstancedMesh[];
}

export class SolidMap implements Surface {
  readonly #renderer = new WebGLRenderer({ antialias: true });
  readonly #letters = document.createElement("canvas");
  readonly #stage = new Stage();
  readonly #camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #controls = new MapControls(this.#camera, this.#renderer.domElement);
  readonly #sun = new DirectionalLight(0xffffff, 1.55);
  readonly #ground = new Mesh(new PlaneGeometry(1, 1).rotateX(-Math.PI / 2), new ShadowMaterial({ opacity: 0.1 }));
  readonly #cube = new BoxGeometry(1, 1, 1).translate(0.5, 0.5, 0.5);
  readonly #opaque = new MeshLambertMaterial();
  readonly #ghostly = new MeshBasicMaterial({ transparent: true, opacity: 0.14, depthWrite: false });
  readonly #frames = new NextFrame(() => this.#draw());
  #shown: { scene: Scene; moment: Moment; palette: Palette } | null = null;
  #built: Built | null = null;
  #isMoved = false;
  #isStale = true;
  #width = 1;
  #height = 1;

  constructor(host: HTMLElement) {
    this.#letters.className = "lettering";
    host.append(this.#renderer.domElement, this.#letters);
    this.#renderer.shadowMap.enabled = true;
    // The sun does not move with the camera, so its shadows change only with the model.
    this.#renderer.shadowMap.autoUpdate = false;
    this.#sun.shadow.mapSize.set(2048, 2048);
    Object.assign(this.#sun.shadow, { normalBias: 0.8, radius: 3, intensity: 0.6 });
    this.#ground.receiveShadow = true;
    // With the sun's, this lights a top face to exactly its colour on the flat map.
    this.#stage.add(new AmbientLight(0xffffff, 1.86), this.#sun, this.#sun.target, this.#ground);
    Object.assign(this.#controls, { maxPolarAngle: 1.35, zoomToCursor: true, minDistance: 20 });
    this.#controls.addEventListener("change", () => this.#redraw());
    this.#controls.addEventListener("start", () => {
      this.#isMoved = true;
    });
    this.#renderer.domElement.addEventListener("webglcontextrestored", () => this.#redraw());
  }

  show(scene: Scene, moment: Moment, palette: Palette): void {
    this.#shown = { scene, moment, palette };
    this.#frames.request();
  }

  resize(width: number, height: number): void {
    [this.#width, this.#height] = [width, height];
    const reach = Math.hypot(width, height);
    this.#camera.aspect = width / height;
    this.#controls.maxDistance = reach * 6;
    this.#ground.scale.set(reach * 2, 1, reach * 2);
    this.#sun.position.set(-0.42, 0.83, 0.36).multiplyScalar(reach);
    const shadows = this.#sun.shadow.camera;
    Object.assign(shadows, {
      left: -reach * 0.55,
      right: reach * 0.55,
      top: reach * 0.55,
      bottom: -reach * 0.55,
      far: reach * 2,
    });
    shadows.updateProjectionMatrix();
    this.#demolish();
    if (!this.#isMoved) this.showAll();
    this.#redraw();
  }

  targetAt(x: number, y: number): Target | null {
    if (!this.#built) return null;
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / this.#width - 1, 1 - (2 * y) / this.#height), this.#camera);
    const [box, hit] = [new Box3(), new Vector3()];
    let nearest: { solid: Solid; distance: number } | undefined;
    for (const solid of [...this.#built.model.solids, ...this.#built.model.ghosts]) {
      box.min.set(solid.x - this.#width / 2, solid.bottom, solid.y - this.#height / 2);
      box.max.set(box.min.x + solid.w, solid.top, box.min.z + solid.h);
      const distance = caster.ray.intersectBox(box, hit)?.distanceToSquared(caster.ray.origin);
      if (distance !== undefined && (!nearest || distance < nearest.distance)) nearest = { solid, distance };
    }
    return nearest ? { nodes: [nearest.solid.card.name], tile: nearest.solid.tile } : null;
  }

  locate(card: Card): Point {
    return this.#project(...centre(this.#built?.placement.cards[card.index] ?? card.unit), 0);
  }

  next(card: Card, dx: number, dy: number): Card {
    return this.#built?.scene.layout.cards[neighbour(this.#built.placement.cards, card.index, dx, dy)] ?? card;
  }

  zoomBy(factor: number): void {
    this.#isMoved = true;
    this.#lookAt(this.#controls.target, this.#controls.getDistance() / factor, this.#direction());
  }

  /** Backs away until every corner is in view. */
  showAll(): void {
    this.#isMoved = false;
    const [w, h] = [this.#width, this.#height];
    const isInView = ([x, y]: Point) => x > w * 0.015 && x < w * 0.985 && y > h * 0.02 && y < h * 0.98;
    const isAllInView = () => [0, w].every((x) => [0, h].every((y) => isInView(this.#project(x, y, 0))));
    for (let distance = h * 1.6; distance < this.#controls.maxDistance; distance *= 1.02) {
      this.#lookAt(new Vector3(w * 0.002, 0, h * 0.03), distance, FROM_THE_FRONT);
      if (isAllInView()) break;
    }
  }

  reveal(card: Card, closely: boolean): void {
    const rect = this.#built?.placement.cards[card.index];
    if (!rect) return;
    const [x, y] = this.locate(card);
    const side = Math.max(rect.w, rect.h);
    const distance = this.#controls.getDistance();
    if (!closely && x > 0 && x < this.#width && y > 0 && y < this.#height && distance < side * 40) return;
    const [mapX, mapY] = centre(rect);
    const target = new Vector3(mapX - this.#width / 2, 0, mapY - this.#height / 2);
    this.#isMoved = true;
    this.#lookAt(target, closely ? side * 3 : Math.min(distance, side * 14), this.#direction());
  }

  picture(scene: Scene, moment: Moment): HTMLCanvasElement {
    const canvas = document.createElement("canvas");
    const shown = this.#shown;
    if (!shown) return canvas;
    [this.#shown, this.#isStale] = [{ ...shown, scene, moment }, true];
    this.#draw();
    Object.assign(canvas, { width: this.#letters.width, height: this.#letters.height });
    for (const layer of [this.#renderer.domElement, this.#letters]) canvas.getContext("2d")?.drawImage(layer, 0, 0);
    this.#shown = shown;
    this.#draw();
    return canvas;
  }

  dispose(): void {
    this.#shown = null;
    this.#frames.cancel();
    this.#demolish();
    this.#controls.dispose();
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
    this.#renderer.domElement.remove();
    this.#letters.remove();
  }

  #direction(): Vector3 {
    return this.#camera.position.clone().sub(this.#controls.target).normalize();
  }

  #lookAt(target: Vector3, distance: number, direction: Vector3): void {
    this.#controls.target.copy(target);
    this.#camera.position.copy(target).addScaledVector(direction, distance);
    this.#controls.update();
    this.#focusCamera();
  }

  /** The depth range follows the distance, so that thin plates never flicker through each other. */
  #focusCamera(): void {
    const distance = this.#controls.getDistance();
    Object.assign(this.#camera, { near: distance / 20, far: distance * 2 + 2 * Math.hypot(this.#width, this.#height) });
    this.#camera.updateProjectionMatrix();
    this.#camera.updateMatrixWorld();
  }

  #project(x: number, y: number, height: number): Point {
    const point = new Vector3(x - this.#width / 2, height, y - this.#height / 2).project(this.#camera);
    if (Math.abs(point.z) > 1) return [Number.NaN, Number.NaN];
    return [((point.x + 1) * this.#width) / 2, ((1 - point.y) * this.#height) / 2];
  }

  #redraw(): void {
    this.#isStale = true;
    this.#frames.request();
  }

  #draw(): void {
    if (!this.#shown) return;
    const { scene, moment, palette } = this.#shown;
    const old = this.#built;
    const isCurrent = old?.scene === scene && old.time === moment.time && old.palette === palette;
    const { model, placement } = isCurrent ? old : this.#build(scene, moment.time, palette);
    // Pointing changes only the lettering.
    if (this.#isStale || !isCurrent) {
      this.#focusCamera();
      if (this.#renderer.getSize(new Vector2()).distanceTo(new Vector2(this.#width, this.#height)) > 0) {
        this.#renderer.setDrawingBufferSize(this.#width, this.#height, devicePixelRatio);
      }
      this.#renderer.render(this.#stage, this.#camera);
      this.#isStale = false;
    }
    const project = this.#project.bind(this);
    letter(this.#letters, this.#width, this.#height, { scene, model, placement, moment, palette, project });
    markFirstMap();
  }

  #build(scene: Scene, time: number, palette: Palette): Built {
    this.#demolish();
    const placement = place(scene.layout, this.#width, this.#height);
    const model = buildModel(scene, placement, time, palette);
    const opaque = this.#mesh(model.solids, this.#opaque);
    const hasShadows = model.solids.length <= MAX_WITH_SHADOWS;
    Object.assign(opaque, { castShadow: hasShadows, receiveShadow: hasShadows });
    this.#sun.castShadow = hasShadows;
    this.#ground.visible = hasShadows;
    this.#renderer.shadowMap.needsUpdate = true;
    const meshes = [opaque, this.#mesh(model.ghosts, this.#ghostly)];
    this.#stage.add(...meshes);
    this.#stage.background = new Color(palette.backdrop);
    this.#built = { scene, time, palette, placement, model, meshes };
    return this.#built;
  }

  #mesh(solids: Solid[], material: Material): InstancedMesh {
    const mesh = new InstancedMesh(this.#cube, material, solids.length);
    const matrix = new Matrix4();
    const colours = new Map<string, Color>();
    solids.forEach(({ x, y, w, h, bottom, top, colour }, i) => {
      matrix.makeScale(Math.max(w, 1e-3), top - bottom, Math.max(h, 1e-3));
      mesh.setMatrixAt(i, matrix.setPosition(x - this.#width / 2, bottom, y - this.#height / 2));
      const parsed = colours.get(colour) ?? new Color(colour);
      colours.set(colour, parsed);
      mesh.setColorAt(i, parsed);
    });
    return Object.assign(mesh, { frustumCulled: false, visible: solids.length > 0 });
  }

  #demolish(): void {
    for (const mesh of this.#built?.meshes ?? []) mesh.removeFromParent().dispose();
    this.#built = null;
  }
}
