package browser

import "fmt"

// Keys that are no letters, for Type.
const (
	Tabulator  = "\ue004"
	Enter      = "\ue007"
	Escape     = "\ue00c"
	End        = "\ue010"
	ArrowRight = "\ue014"
)

// aim gives a point of the first visible and enabled element that matches a selector, once nothing covers that point.
// The page may still move before the pointer gets there, so it also stops the next click if that misses, and says in
// window.clickHit whether it hit.
const aim = `((selector, across, down) => {
	const target = $$(selector).find((found) => found.checkVisibility() && !found.disabled);
	const point = () => {
		const box = target.getClientRects()[0];
		const [x, y] = [box.left + across * box.width, box.top + down * box.height].map(Math.floor);
		return target.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
	};
	if (!target) return null;
	if (!point()) target.scrollIntoView({block: 'center', inline: 'center'});
	window.clickHit = false;
	window.removeEventListener('click', window.clickGuard, true);
	window.clickGuard = (event) => {
		if (event.detail !== 1 || (window.clickHit = Boolean(event.target.closest(selector)))) return;
		event.preventDefault();
		event.stopImmediatePropagation();
	};
	window.addEventListener('click', window.clickGuard, {capture: true, once: true});
	return point();
})(%q, %v, %v)`

// locate waits until the pointer could reach a place in an element, given as shares of its width and height.
func (tab *Tab) locate(selector string, across, down float64) (x, y int) {
	tab.t.Helper()
	var point []int
	tab.Eventually(selector+" within reach", func() bool {
		point = Value[[]int](tab, aim, selector, across, down)
		return point != nil
	})
	return point[0], point[1]
}

func (tab *Tab) perform(device string, actions []object) {
	tab.t.Helper()
	source := object{"type": device, "id": device, "actions": actions}
	tab.command("input.performActions", object{"actions": []object{source}}, nil)
}

// Hover moves the pointer to a place in an element, given as shares of its width and height.
func (tab *Tab) Hover(selector string, across, down float64) {
	tab.t.Helper()
	x, y := tab.locate(selector, across, down)
	tab.perform("pointer", []object{{"type": "pointerMove", "x": x, "y": y}})
}

// Click clicks the middle of an element.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.ClickAt(selector, 0.5, 0.5, 1)
}

// ClickAt clicks a place in an element so many times in a row.
func (tab *Tab) ClickAt(selector string, across, down float64, clicks int) {
	tab.t.Helper()
	tab.Eventually("a click on "+selector, func() bool {
		x, y := tab.locate(selector, across, down)
		tab.command("input.releaseActions", object{}, nil) // or a click where the last one was would be a double click
		actions := []object{{"type": "pointerMove", "x": x, "y": y}}
		for range clicks {
			actions = append(actions,
				object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
		}
		tab.perform("pointer", actions)
		return Value[bool](tab, `window.clickHit`)
	})
}

// Type presses keys in an element.
func (tab *Tab) Type(selector, keys string) {
	tab.t.Helper()
	tab.Until(`($(%[1]q)?.focus(), document.activeElement.matches(%[1]q))`, selector)
	var actions []object
	for _, key := range keys {
		actions = append(actions,
			object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	tab.perform("key", actions)
}

// Set gives a control a value all at once. For a list, it waits until the value is on offer.
func (tab *Tab) Set(selector, value string) {
	tab.t.Helper()
	tab.Until(`((control, value) => {
		if (!control || control.options && ![...control.options].some((option) => option.value === value)) return false;
		Reflect.set(Object.getPrototypeOf(control), 'value', value, control); // past React's own setter
		return ['input', 'change'].every((type) => control.dispatchEvent(new Event(type, {bubbles: true})));
	})($(%q), %q)`, selector, value)
}

// Choose gives files or a folder to a file input.
func (tab *Tab) Choose(selector string, paths ...string) {
	tab.t.Helper()
	tab.Until(`$(%q)`, selector)
	input := tab.evaluate(fmt.Sprintf(`document.querySelector(%q)`, selector))
	tab.command("input.setFiles", object{"element": object{"sharedId": input.SharedID}, "files": paths}, nil)
}

// Drop drags files or folders from the disk on to an element. Only Chromium can be made to.
func (tab *Tab) Drop(selector string, paths ...string) {
	tab.t.Helper()
	x, y := tab.locate(selector, 0.5, 0.3)
	data := object{"items": []object{}, "files": paths, "dragOperationsMask": 1}
	for _, step := range []string{"dragEnter", "dragOver", "drop"} {
		tab.devTools("Input.dispatchDragEvent", object{"type": step, "x": x, "y": y, "data": data})
	}
}
