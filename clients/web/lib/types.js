// The shapes of the API's replies. /openapi.json is the authority.

/** @typedef {[number, number, number]} Vector */
/** @typedef {[x: number, y: number, width: number, height: number]} Box */
/** @typedef {{eye: Vector, target: Vector, up: Vector, fov: number}} Camera */
/** @typedef {{id: number, name: string, step?: number}} MapObject */
/** @typedef {{name: string, source: 'bundled' | 'folder' | 'upload', kind?: string, hash?: string}} MapEntry */
/** @typedef {{objects: MapObject[], layers: Record<string, number>, warnings: string[]}} Contents */

/**
 * @typedef {Required<MapEntry> & Contents & {width: number, height: number, steps: number, rate: number,
 *   cameras: string[], animations: string[], rooms?: {room: string, name?: string}[]}} MapInfo
 */

/** @typedef {{width: number, height: number, aspect: number} & Record<string, unknown>} ShotRequest */
/** @typedef {{request: ShotRequest, camera: Camera | null, warnings: string[]}} ResolvedView */
/** @typedef {{request: ShotRequest, objects: MapObject[]}} BufferFile */

/**
 * @typedef {{name: string | null, id: number, layer: number, prim: string, primitives: number,
 *   off_screen: boolean, box: Box | null, state: number, step?: number, role?: string}} Draw
 * @typedef {Contents & {count: number, draws: Draw[], states: Record<string, any>[]}} Draws
 */

/**
 * @typedef {{draw: number, name: string | null, id: number, result: string, interpolated: {color: number[]},
 *   texture?: {u: number, v: number, texel?: number[]}, shaded: number[], fogged: number[], z: number,
 *   fog: number, passed_alpha: boolean, wrote_z: boolean, before: {color: number[], z: number},
 *   color: number[], step?: number, kind?: string, role?: string, event?: number, buffer?: GsBuffer, at?: number[],
 *   circuits?: Circuit[]}} Fragment
 * @typedef {{circuit: number, weight: number, buffer: GsBuffer, color: number[], fragments?: Fragment[]}} Circuit
 * @typedef {{x: number, y: number, clear: number[], color: number[], depth: number, fog: number, id: number,
 *   fragments: Fragment[]}} Pixel
 */

/**
 * @typedef {{step: number, event: number, kind: string}} EventLink
 * @typedef {{bp: number, fbw: number, psm: string, rect?: Box | null, written_by?: EventLink[]}} GsBuffer
 * @typedef {GsBuffer & {width: number, height: number, levels?: number}} GsTexture
 * @typedef {Record<string, Record<string, string | number>>} Registers
 * @typedef {{event: number, kind: 'draw', draw: number, listed: number, role: string, prim: string, primitives: number,
 *   vertex_count: number, bounds: Box | null, frame: GsBuffer, z_buffer: GsBuffer | null, texture: GsTexture | null,
 *   palette: GsBuffer & {entries: number, loaded_by?: EventLink | null} | null, blend: string | null,
 *   pixels?: number | null}} DrawEvent
 * @typedef {{event: number, kind: 'upload' | 'copy' | 'palette' | 'readback', from?: GsBuffer, to?: GsBuffer,
 *   bytes?: number, hash?: string, entries?: number}} TransferEvent
 * @typedef {(DrawEvent | TransferEvent) & {screen?: Box | null, registers?: Registers}} GsEvent
 * @typedef {GsTexture & {name: string, draws: number[]}} TextureEntry
 * @typedef {{uses: string[], written_by: EventLink | null}} MemoryPage
 */

/**
 * @typedef {{draw: number | null, event?: number, name: string, draws: number, primitives: number, box: Box | null,
 *   state: Record<string, string | number>, outline: number[][], texture?: string}} DifferenceSide
 * @typedef {{kind: string, text: string, pixels: number, a: DifferenceSide | null, b: DifferenceSide | null}} Difference
 * @typedef {{a: number | null, b: number | null, primitives: number, differences: number[]}} AlignedRow
 * @typedef {{offset: number, step: number, differences: Difference[], rows: AlignedRow[], steps: [number, number],
 *   compared: [number, number], next: number | null, unexplained_pixels?: number | null}} DrawDiff
 */

/** @typedef {'passed' | 'changed' | 'new' | 'orphaned' | 'error'} Status */
/** @typedef {'approved' | 'rejected'} Review */
/** @typedef {Record<Status | Review | 'pending', number>} Counts */
/** @typedef {{object: string | null, change: string, pixels: number, box: Box}} Cause */
/** @typedef {{masks?: (string | Box)[]} & Record<string, unknown>} Rules */

/**
 * @typedef {{id: number, branch: string, action: 'approve' | 'reject' | 'undo', run: number, commit: string | null,
 *   made: string, who: string | null, comment: string | null}} Decision
 * @typedef {{name: string, run: number, status: Status, summary: string, review: Review | null, reviewable: boolean,
 *   state: string, decision: Decision | null, approval?: {branch: string, landed: boolean}, missing?: string[],
 *   different?: number, box?: Box, causes?: Cause[], cause?: string, edits?: string[], conflict?: string[],
 *   compare: Rules | null, request?: ShotRequest,
 *   images: Record<'color' | 'buffers' | 'reference' | 'reference_buffers' | 'difference', string | null>}} Result
 * @typedef {{id: number, project: string, branch: string, commit: string | null, started: string,
 *   finished: string | null, build: string | null, shards: number | null,
 *   baseline: {commit: string | null, known: boolean} | null}} RunHead
 * @typedef {RunHead & {counts: Counts, missing: number[], runs: (RunHead & {retry: number | null})[]}} Build
 * @typedef {Build & {results: Result[]}} BuildWithResults
 */

/**
 * @typedef {{id: number, branch: string, name: string, action: 'approve' | 'remove' | 'undo' | 'promote' | 'settings',
 *   run: number | null, commit: string | null, made: string, color: string | null, buffers: string | null,
 *   compare: Rules | null, origin: number, who: string | null, source: string | null, landed: boolean,
 *   withdrawn: boolean}} Revision
 * @typedef {{run: number, branch: string, commit: string | null, started: string, status: Status,
 *   review: Review | null, summary: string}} Outcome
 * @typedef {{revisions: Revision[], results: Outcome[], decisions: Decision[]}} ShotHistory
 */

/** @typedef {{name: string, branches: string[]}} Project */

/**
 * @typedef {{name: string, statuses: Record<number, Status>, reviews: Record<number, Review>,
 *   changes: number[]}} GridRow
 * @typedef {{runs: RunHead[], shots: GridRow[]}} Grid
 */

export {};
