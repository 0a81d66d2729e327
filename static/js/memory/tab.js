// The Memory tab. The order matters: a new list gets its forms and focus back before its selection.
import "./presses.js";
import "./place.js";
import "./selection.js";
import "./forms.js";
import "./filters.js";
import "./clearing.js";
