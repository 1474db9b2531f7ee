import { advice, remark } from './advice.ts';

export const missingAlt = advice({
  id: 'missing-alt',
  wording: {
    title: 'Images without alt text',
    lead: 'A screen reader can only read out their file names. An image that is mere decoration takes alt="".',
    noun: 'missing alt text',
  },
  checkDocument({ imagesWithoutAlt: images = [] }, url) {
    const [first] = images;
    if (!first) return [];
    const sources = [...new Set(images.map(({ source }) => source))];
    const named = sources.slice(0, 5).join(', ') + (sources.length > 5 ? ', …' : '');
    const detail = `${images.length === 1 ? '1 image has' : `${images.length} images have`} no alt text: ${named}`;
    return [{ ...remark(url, detail), line: first.line, text: '' }];
  },
});
