import { createElement as h } from "react";
import {
  DateField,
  DateInput,
  DateSegment,
  I18nProvider,
  Label,
  Slider,
  SliderOutput,
  SliderThumb,
  SliderTrack,
} from "react-aria-components";
import { createRoot } from "react-dom/client";
import { report, show } from "./report.js";

const slider = h(
  Slider,
  {
    defaultValue: 20,
    step: 5,
    onChange: (value) => report("Volume", value),
    onChangeEnd: (value) => report("Volume at the end", value),
  },
  h(Label, null, "Volume"),
  h(SliderOutput),
  h(SliderTrack, null, h(SliderThumb)),
);
const date = h(
  DateField,
  { onChange: (value) => report("Arrival", value?.toString() ?? "") },
  h(Label, null, "Arrival"),
  h(DateInput, null, (segment) => h(DateSegment, { segment })),
);

show(`<style>
  .react-aria-SliderTrack { width: 300px; height: 20px; margin: 10px; background: silver }
  .react-aria-SliderThumb { top: 50%; width: 20px; height: 20px; background: gray }
  .react-aria-DateInput { width: 200px; padding: 4px; border: 1px solid }
</style><div id=app></div>`);
createRoot(document.getElementById("app")).render(h(I18nProvider, { locale: "en-US" }, slider, date));
