export interface Figure {
  name: string;
  value: string;
  target?: string;
  met?: boolean;
  compare?: string;
}
