import { render } from "preact";
import { App } from "./shell/App";
import { startHistory } from "./state/history";
import { connect } from "./state/source";
import { startTheme } from "./state/theme";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/map.css";
import "./styles/panel.css";
import "./styles/time.css";

startTheme();
startHistory();
void connect();
render(<App />, document.getElementById("app") ?? document.body);
