output.hiker = { name: FIRST_NAME, email: `${FIRST_NAME.toLowerCase()}@example.com` };
