/** Strokes on a 16 by 16 grid. */
const paths = {
  close: "M4 4l8 8M12 4l-8 8",
  chevron: "M4.5 6.5l3.5 3.5 3.5-3.5",
  link: "M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 0 1 4 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 0 1-4-4l1-1",
  pencil: "M3 13l.6-2.8 7-7 2.2 2.2-7 7zM9.2 4.6l2.2 2.2",
  trash: "M3 4.5h10M6.5 4.5V3h3v1.5M4.5 4.5l.5 8.5h6l.5-8.5",
  download: "M8 3v7M5 7.5l3 3 3-3M3.5 13h9",
  play: "M5 3.5v9l7.5-4.5z",
  sliders: "M2.5 5h5M11 5h2.5M2.5 11H5M8.5 11h5M9.3 3.2v3.6M6.7 9.2v3.6",
  more: "M3.5 7.8v.4M8 7.8v.4M12.5 7.8v.4",
  expand: "M9.5 3.5h3v3M12.5 3.5L9 7M6.5 12.5h-3v-3M3.5 12.5L7 9",
  shrink: "M12.5 6.5h-3v-3M9.5 6.5L13 3M3.5 9.5h3v3M6.5 9.5L3 13",
  tab: "M2 3h12v10H2zM2 6h12M7 3v3",
  left: "M2 3h12v10H2zM3.4 3v10M4.8 3v10M6.2 3v10",
  right: "M2 3h12v10H2zM12.6 3v10M11.2 3v10M9.8 3v10",
  above: "M2 3h12v10H2zM2 4.4h12M2 5.8h12M2 6.5h12",
  below: "M2 3h12v10H2zM2 11.6h12M2 10.2h12M2 9.5h12",
  stepOn: "M3 8h10M9 4l4 4-4 4",
  stepBack: "M13 8H3M7 4L3 8l4 4",
  lineOn: "M8 2.5v8M4.5 7L8 10.5 11.5 7M3.5 13.5h9",
  lineBack: "M8 13.5v-8M4.5 9L8 5.5 11.5 9M3.5 2.5h9",
  runOn: "M3.5 3.5v9l6.5-4.5zM12.5 3.5v9",
  runBack: "M12.5 3.5v9L6 8zM3.5 3.5v9",
  logo: "M3 3v10M6.5 4.5v7M10 6v4M13.5 7.7v.6",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

export function IconButton({ icon, label, onClick }: { icon: IconName; label: string; onClick(): void }) {
  return (
    <button type="button" class="button square" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
