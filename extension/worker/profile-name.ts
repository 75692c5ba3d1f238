const KEY = 'profileName.v1';

/** What the person has called this browser profile, or nothing. */
export async function profileName(): Promise<string> {
  const { [KEY]: name } = await chrome.storage.local.get(KEY);
  return typeof name === 'string' ? name : '';
}

export const saveProfileName = (name: string): Promise<void> => chrome.storage.local.set({ [KEY]: name });
