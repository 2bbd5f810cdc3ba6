import type { Handler } from '../handler.js';

export const location: Handler<'location'> = async (hands, { latitude, longitude }) => {
  const place = latitude === undefined || longitude === undefined ? undefined : { latitude, longitude };
  await hands.phone.preserve({ kind: 'location' });
  await hands.act((driver) => driver.setLocation(place));
  return { acted: place ? `The phone is at ${latitude}, ${longitude}.` : 'The phone is at its real place.' };
};
