import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DesktopDatePicker } from "@mui/x-date-pickers/DesktopDatePicker";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import dayjs from "dayjs";
import { render } from "./render.js";

render(
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <DesktopDatePicker
      label="Arrival"
      defaultValue={dayjs("2030-03-10")}
      onChange={(day) => report(day?.format("YYYY-MM-DD"))}
    />
  </LocalizationProvider>,
);
