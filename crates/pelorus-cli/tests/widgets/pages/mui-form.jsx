import Autocomplete from "@mui/material/Autocomplete";
import Button from "@mui/material/Button";
import Checkbox from "@mui/material/Checkbox";
import Dialog from "@mui/material/Dialog";
import DialogTitle from "@mui/material/DialogTitle";
import FormControlLabel from "@mui/material/FormControlLabel";
import MenuItem from "@mui/material/MenuItem";
import TextField from "@mui/material/TextField";
import { useState } from "react";
import { render } from "./render.js";

function Form() {
  const [asking, setAsking] = useState(false);
  const [all, setAll] = useState(null);
  const answer = (text) => () => {
    report(text);
    setAsking(false);
  };
  const tick = (_, checked) => {
    report(`all ${checked}`);
    setAll(checked);
  };
  return (
    <>
      <TextField select fullWidth label="Berth" defaultValue="Quay" onChange={({ target }) => report(target.value)}>
        <MenuItem value="Quay">Quay</MenuItem>
        <MenuItem value="Pontoon">Pontoon</MenuItem>
        <MenuItem value="Buoy">Buoy</MenuItem>
      </TextField>
      <Autocomplete
        options={["Aberdeen", "Bergen", "Berwick", "Cork"]}
        onChange={(_, port) => report(port)}
        renderInput={(field) => <TextField {...field} label="Port" />}
      />
      <FormControlLabel label="All services" control={<Checkbox indeterminate={all === null} checked={!!all} onChange={tick} />} />
      <Button onClick={() => setAsking(true)}>Cancel booking</Button>
      <Dialog open={asking}>
        <DialogTitle>Really cancel?</DialogTitle>
        <Button onClick={answer("kept")}>Keep it</Button>
        <Button onClick={answer("cancelled")}>Yes, cancel</Button>
      </Dialog>
    </>
  );
}

render(<Form />);
