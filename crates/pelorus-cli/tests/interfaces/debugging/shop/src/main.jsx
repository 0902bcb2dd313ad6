import { createRoot } from "react-dom/client";
import { Cart } from "./Cart.jsx";
import "./style.css";

createRoot(document.getElementById("root")).render(<Cart />);
