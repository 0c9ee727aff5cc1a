const COSTS_NOTHING =
  /^(?:id|key|call_id|tool_call_id|tool_use_id|toolUseId|toolCallId|cache_control|cachePoint|stopSequences|stop_sequences|inferenceConfig|options|response_metadata|model)$/;

/** Every way to put text into a value: after a string, into a list, or in a new field. */
export function* insertions(value, replace = (changed) => changed) {
  if (typeof value === 'string') yield (text) => replace(`${value}${text}`);
  if (typeof value !== 'object' || value === null) return;
  const isList = Array.isArray(value);
  yield (text, random) => {
    const wrapped = [text, [text], { text }, { note: [text] }][random(4)];
    if (isList) return replace(value.toSpliced(random(value.length + 1), 0, wrapped));
    const key = ['note', 'text', 'content', 'description', 'title_', 'parts', 'value', 'input', 'name'][random(9)];
    return replace({ ...value, [key in value ? 'note' : key]: wrapped });
  };
  for (const [key, inner] of Object.entries(value)) {
    // Past its header, an image's data costs nothing.
    if (COSTS_NOTHING.test(key) || /iVBOR/.test(typeof inner === 'string' ? inner : '')) continue;
    yield* insertions(inner, (changed) =>
      replace(isList ? value.with(Number(key), changed) : { ...value, [key]: changed }),
    );
  }
}
