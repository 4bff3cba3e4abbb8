// What a guide prints in bold is a label of the browser studio, in the guide's language.
// The options that it names in a sentence exist.
import assert from 'node:assert/strict';
import { choiceText, chooseLanguage, optionText, t, term, vrmName } from '../../apps/web/text/language.js';
import { CHOICES } from '../../apps/web/text/options.js';
import { PHRASES } from '../../apps/web/text/phrases.js';
import { TERMS, VRM_NAMES } from '../../apps/web/text/terms.js';
import { withStudio } from '../page/studio.mjs';
import { GUIDES, languageOf, markedIn, originalOf, proseOf } from './markdown.mjs';

/** What the guides put in the place of a phrase's {name} or {format}. */
const FILLINGS = ['idle', 'run', 'dance', 'FBX', 'GLB', 'VRM', 'ZIP'];

/** Each label has the same index in every language. */
function labelsIn(language, { sections, targets }) {
  chooseLanguage([language]);
  return [
    ...Object.keys(PHRASES).flatMap((phrase) => FILLINGS.map((filling) => t(phrase, { name: filling, format: filling }))),
    ...Object.keys(TERMS).map(term),
    ...Object.keys(CHOICES).map(choiceText),
    ...Object.keys(VRM_NAMES).map(vrmName),
    ...sections.flatMap(({ options }) => options).map((option) => optionText(option, false).label),
    ...targets.map(({ label }) => label),
  ];
}

const options = new Set(proseOf('docs/reference/options.md').match(/--[a-z-]+/g));
for (const page of GUIDES) {
  const named = markedIn(page, '`').flatMap((code) => code.match(/^--[a-z-]+/) ?? []);
  assert.deepEqual(named.filter((option) => !options.has(option)), [], `${page} names options that do not exist`);
}

await withStudio(async (user) => {
  const tables = await user.run(() => globalThis.studio.tables);
  const english = labelsIn('en', tables);
  for (const page of GUIDES) {
    const [labels, named] = [labelsIn(languageOf(page), tables), markedIn(page, '**')];
    assert.deepEqual(named.filter((label) => !labels.includes(label)), [], `${page} names labels that the studio does not have`);
    const isNamed = (label) => english.some((each, index) => each === label && named.includes(labels[index]));
    assert.deepEqual(markedIn(originalOf(page), '**').filter((label) => !isNamed(label)), [], `${page} lacks these labels of its original`);
  }
});
