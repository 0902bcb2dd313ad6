// A Leaflet map with no tiles, whose markers are drawn on a canvas.
import L from "leaflet";
import "leaflet/dist/leaflet.css";

const map = L.map("map", { crs: L.CRS.Simple, preferCanvas: true, inertia: false }).setView([0, 0], 0);
// At this zoom a unit is a pixel.
L.circleMarker([100, 150], { radius: 6 }).bindPopup("North buoy").addTo(map);
L.circleMarker([-100, -150], { radius: 6 }).bindPopup("South buoy").addTo(map);
map.on("dragend", () => report(`centre ${map.getCenter().lng},${map.getCenter().lat}`));
map.on("zoomend", () => report("zoomed"));
