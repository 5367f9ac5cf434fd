const STAGE_SHAPE = 4 / 3;
const GAP_PX = 12;
/** A card's height beside its stage: the bar, and the border. */
const BAR_PX = 46;
/** Below this the page scrolls instead. */
const MIN_WIDTH_PX = 220;

/** Makes the cards as large as they can be while all are in view. */
export function fitCards(area: HTMLElement): void {
  const count = area.children.length;
  const widths = Array.from({ length: count }, (_, index) => {
    const columns = index + 1;
    const rows = Math.ceil(count / columns);
    const byWidth = (area.clientWidth - GAP_PX) / columns - GAP_PX;
    const byHeight = ((area.clientHeight - GAP_PX) / rows - GAP_PX - BAR_PX) * STAGE_SHAPE;
    return Math.floor(Math.min(byWidth, byHeight));
  });
  area.style.setProperty('--card-width', `${Math.max(MIN_WIDTH_PX, ...widths)}px`);
}
