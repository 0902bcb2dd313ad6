// A cart with planted bugs. None of them shows in the page's text.
import { useState } from "react";

const post = (path, body) => fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export function Cart() {
  const [cart] = useState({ item: "rope", quantity: 3 });
  const [status, setStatus] = useState("");
  // The cart has no coupon.
  const applyCoupon = () => setStatus(cart.coupon.code);
  // The fields are swapped.
  const save = () => post("/api/cart", { item: cart.quantity, quantity: cart.item }).then(() => setStatus("Saved"));
  const pay = () => post("/api/pay", cart).then((answer) => answer.ok && setStatus("Paid"));
  const quote = () => fetch("/api/quote").then(() => setStatus("Quoted"));
  return (
    <main>
      <h1>Cart</h1>
      <p className="total">Total: 42 EUR</p>
      <div className="actions">
        <button onClick={applyCoupon}>Apply coupon</button>
        <button onClick={save}>Save</button>
        <button onClick={pay}>Pay</button>
        <button onClick={quote}>Get quote</button>
      </div>
      <p role="status">{status}</p>
    </main>
  );
}
