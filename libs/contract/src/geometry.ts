/** Positions and sizes are in points (dp on Android), from the top left of the screen as it is now turned. */
export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}
