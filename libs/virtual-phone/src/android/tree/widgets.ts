import { intersect, isEmpty, rect, type Rect } from '../../model/geometry.js';
import type { Placed } from '../../model/scene.js';
import type { Node } from './node.js';

const WHEEL_ROW = 34;

type Details = Partial<Node>;

/** Turns one app's views into the widgets that an Android app would have built them from. */
export class Widgets {
  constructor(
    private readonly appId: string,
    private readonly scale: number,
    private readonly focus: unknown,
  ) {}

  own(name: string): string {
    return `${this.appId}:id/${name}`;
  }

  /** A class without a package is one of android.widget. */
  node(name: string, area: Rect, details: Details = {}, children: Node[] = []): Node {
    const [left, top, right, bottom] = [area.x, area.y, area.x + area.width, area.y + area.height].map((edge) =>
      Math.round(edge * this.scale),
    ) as [number, number, number, number];
    const bounds = isEmpty(area) ? rect(0, 0, 0, 0) : rect(left, top, right - left, bottom - top);
    return { className: name.includes('.') ? name : `android.widget.${name}`, bounds, ...details, children };
  }

  /** Layouts inside one another, outermost first, each a class and perhaps an id. */
  nest(area: Rect, layouts: [name: string, id?: string][], children: Node[]): Node {
    const [[name, id] = ['FrameLayout'], ...inner] = layouts;
    return this.node(name, area, { id }, inner.length > 0 ? [this.nest(area, inner, children)] : children);
  }

  all(views: Placed[]): Node[] {
    return views.filter(({ view }) => !view.undisclosed).map((placed) => this.widget(placed));
  }

  /** The node of a view itself, with what every kind of view reports. */
  of(placed: Placed, name: string, details: Details = {}, children: Node[] = []): Node {
    const { id, disabled, selected, onTap, onHold, onDoubleTap } = placed.view;
    const clickable = Boolean(onTap ?? onDoubleTap);
    const common = { placed, id: id && this.own(id), disabled, selected, clickable, longClickable: Boolean(onHold) };
    return this.node(name, placed.shown, { ...common, ...details }, children);
  }

  private widget(placed: Placed): Node {
    const { view, shown, children } = placed;
    const { label } = view;
    switch (view.role) {
      case 'text':
        return this.of(placed, 'TextView', { text: label });
      case 'button':
        return this.button(placed);
      case 'cell':
        return this.row(placed);
      case 'field':
      case 'secureField':
      case 'searchField':
        return this.field(placed);
      case 'switch':
        return this.of(placed, 'Switch', { description: label, checkable: true, checked: view.value === 'on' });
      case 'slider':
        return this.of(placed, 'SeekBar', {
          description: label,
          progress: parseInt(view.value ?? '0'),
          clickable: false,
        });
      case 'wheel':
        return this.numberPicker(placed);
      case 'appIcon':
        return this.of(placed, 'TextView', { text: label, description: label, longClickable: true });
      case 'key':
        return this.of(placed, 'FrameLayout', { description: label });
      case 'image':
      case 'chevron':
        return this.of(placed, 'ImageView', { description: label }, this.all(children));
      case 'spinner':
        return this.of(placed, 'ProgressBar');
      case 'list':
      case 'scroll':
        return this.scrolling(placed);
      case 'navBar':
        return this.nest(
          shown,
          [['LinearLayout', this.own('app_bar')]],
          [this.of(placed, 'android.view.ViewGroup', { id: this.own('toolbar') }, this.all(children))],
        );
      case 'tabBar':
        return this.of(placed, 'FrameLayout', { id: this.own('bottom_navigation') }, [
          this.node('android.view.ViewGroup', shown, {}, this.all(children)),
        ]);
      case 'page':
        return this.of(placed, 'android.view.ViewGroup', {}, this.all(children));
      default: {
        // An Android view that swallows touches does so by being clickable.
        const details = { description: label, clickable: view.solid ?? Boolean(view.onTap) };
        return this.of(placed, children.length > 0 ? 'FrameLayout' : 'android.view.View', details, this.all(children));
      }
    }
  }

  private button(placed: Placed): Node {
    const { view, parent, shown } = placed;
    if (view.name === 'back') return this.of(placed, 'ImageButton', { description: 'Navigate up' });
    if (parent?.view.role !== 'tabBar') return this.of(placed, 'Button', { text: view.label, clickable: true });

    // BottomNavigationView reports its selected item as not clickable.
    const { selected, label } = view;
    const icon = rect(shown.x + shown.width / 2 - 13, shown.y + 5, 26, 26);
    const caption = rect(shown.x + 8, shown.y + 32, shown.width - 16, 15);
    const size = selected ? 'large' : 'small';
    return this.of(placed, 'FrameLayout', { description: label, clickable: !selected }, [
      this.node('FrameLayout', icon, { id: this.own('navigation_bar_item_icon_container'), selected }, [
        this.node('ImageView', icon, { id: this.own('navigation_bar_item_icon_view'), selected }),
      ]),
      this.node('android.view.ViewGroup', caption, { id: this.own('navigation_bar_item_labels_group'), selected }, [
        this.node('TextView', caption, {
          id: this.own(`navigation_bar_item_${size}_label_view`),
          text: label,
          selected,
        }),
      ]),
    ]);
  }

  /** Laid out as a Preference is: the row is clickable and has no text of its own. */
  private row(placed: Placed): Node {
    let texts = 0;
    const parts = placed.children.map((child) => {
      const node = this.widget(child);
      if (child.view.role === 'text') {
        node.id ??= texts++ === 0 ? 'android:id/title' : 'android:id/summary';
        return this.node('RelativeLayout', child.shown, {}, [node]);
      }
      if (child.view.role === 'image') node.id ??= 'android:id/icon';
      const frame = child.view.role === 'image' ? this.own('icon_frame') : 'android:id/widget_frame';
      return this.node('LinearLayout', child.shown, { id: frame }, [node]);
    });
    return this.of(placed, 'LinearLayout', {}, parts);
  }

  /** An empty field reports its hint as its text. */
  private field(placed: Placed): Node {
    const { value, placeholder, role, input } = placed.view;
    const field = this.of(placed, 'EditText', {
      text: value || placeholder,
      hint: placeholder,
      showingHint: !value,
      password: role === 'secureField',
      focused: input !== undefined && input === this.focus,
      longClickable: true,
    });
    return this.nest(placed.shown, [['LinearLayout'], ['FrameLayout']], [field]);
  }

  private numberPicker(placed: Placed): Node {
    const { view, frame, shown } = placed;
    const choices = view.choices ?? [];
    const index = choices.indexOf(view.value ?? '');
    const rows = [-1, 0, 1].flatMap((step) => {
      const text = choices[index + step];
      const top = frame.y + frame.height / 2 + (step - 0.5) * WHEEL_ROW;
      const area = intersect(rect(frame.x, top, frame.width, WHEEL_ROW), shown);
      const id = step === 0 ? 'android:id/numberpicker_input' : undefined;
      const details = { id, text, clickable: true, longClickable: true };
      return text === undefined ? [] : [this.node(step === 0 ? 'EditText' : 'Button', area, details)];
    });
    return this.of(placed, 'NumberPicker', { scrollable: true, clickable: false }, rows);
  }

  /** A RecyclerView has no views at all for rows that are off the screen. */
  private scrolling(placed: Placed): Node {
    const { view, shown, children } = placed;
    const scrollable = (view.scroller?.range ?? 0) > 0;
    if (view.role === 'list') {
      const attached = this.all(children.filter((child) => !isEmpty(child.shown)));
      const id = this.own(view.id ?? 'recycler_view');
      return this.of(placed, 'androidx.recyclerview.widget.RecyclerView', { id, scrollable }, attached);
    }
    const name = view.scroller?.axis === 'x' ? 'HorizontalScrollView' : 'ScrollView';
    return this.of(placed, name, { scrollable }, [this.node('LinearLayout', shown, {}, this.all(children))]);
  }
}
