import { Compass, type LucideIcon, Users } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { Redirect, Route, Switch } from 'wouter';
import { useFarm } from '../farm/signed-in.js';
import { Empty } from '../parts/empty.js';

interface Section {
  href: string;
  label: string;
  icon: LucideIcon;
  /** Shows a count of what waits there. */
  badge?: ComponentType;
}

/** The server's `PagesController` must know each first part of a path. */
export const SECTIONS: Section[] = [];

export function Pages(): ReactNode {
  if (!useFarm().project) {
    return <Empty icon={Users} title="You are in no project yet" hint="Ask an admin to add you to one." />;
  }
  return (
    <Switch>
      <Route path="/">
        <Redirect replace to="/devices" />
      </Route>
      <Route>
        <Empty icon={Compass} title="There is no such page" />
      </Route>
    </Switch>
  );
}
