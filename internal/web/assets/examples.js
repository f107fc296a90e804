// The data behind "Try an example".

/** @typedef {import('./lib/api.js').Part} Part */

/** One tale, under the name of each language's branch. */
const TALE = {
  'germanic/english': 'The old fisherman lives in a small house by the sea. Every morning he drinks a glass of water, eats bread with salt and goes to the harbour with his brother. In winter the nights are long and cold, and the two men sit by the fire and tell the children stories of the wind and the stars.',
  'germanic/german': 'Der alte Fischer wohnt in einem kleinen Haus am Meer. Jeden Morgen trinkt er ein Glas Wasser, isst Brot mit Salz und geht mit seinem Bruder zum Hafen. Im Winter sind die Nächte lang und kalt, und die zwei Männer sitzen am Feuer und erzählen den Kindern Geschichten vom Wind und von den Sternen.',
  'germanic/dutch': 'De oude visser woont in een klein huis aan de zee. Elke morgen drinkt hij een glas water, eet brood met zout en gaat met zijn broer naar de haven. In de winter zijn de nachten lang en koud, en de twee mannen zitten bij het vuur en vertellen de kinderen verhalen over de wind en de sterren.',
  'germanic/danish': 'Den gamle fisker bor i et lille hus ved havet. Hver morgen drikker han et glas vand, spiser brød med salt og går til havnen med sin bror. Om vinteren er nætterne lange og kolde, og de to mænd sidder ved ilden og fortæller børnene historier om vinden og stjernerne.',
  'germanic/swedish': 'Den gamle fiskaren bor i ett litet hus vid havet. Varje morgon dricker han ett glas vatten, äter bröd med salt och går till hamnen med sin bror. På vintern är nätterna långa och kalla, och de två männen sitter vid elden och berättar historier för barnen om vinden och stjärnorna.',
  'romance/spanish': 'El viejo pescador vive en una casa pequeña junto al mar. Cada mañana bebe un vaso de agua, come pan con sal y va al puerto con su hermano. En invierno las noches son largas y frías, y los dos hombres se sientan junto al fuego y cuentan a los niños historias del viento y de las estrellas.',
  'romance/portuguese': 'O velho pescador vive numa casa pequena junto ao mar. Todas as manhãs bebe um copo de água, come pão com sal e vai ao porto com o seu irmão. No inverno as noites são longas e frias, e os dois homens sentam-se junto ao fogo e contam às crianças histórias do vento e das estrelas.',
  'romance/italian': "Il vecchio pescatore vive in una piccola casa vicino al mare. Ogni mattina beve un bicchiere d'acqua, mangia pane con sale e va al porto con suo fratello. In inverno le notti sono lunghe e fredde, e i due uomini siedono accanto al fuoco e raccontano ai bambini storie del vento e delle stelle.",
  'romance/french': "Le vieux pêcheur vit dans une petite maison près de la mer. Chaque matin il boit un verre d'eau, mange du pain avec du sel et va au port avec son frère. En hiver les nuits sont longues et froides, et les deux hommes s'assoient près du feu et racontent aux enfants des histoires du vent et des étoiles.",
  'slavic/polish': 'Stary rybak mieszka w małym domu nad morzem. Każdego ranka pije szklankę wody, je chleb z solą i idzie ze swoim bratem do portu. Zimą noce są długie i zimne, a dwaj mężczyźni siedzą przy ogniu i opowiadają dzieciom historie o wietrze i o gwiazdach.',
  'slavic/czech': 'Starý rybář bydlí v malém domě u moře. Každé ráno vypije sklenici vody, sní chléb se solí a jde se svým bratrem do přístavu. V zimě jsou noci dlouhé a studené a oba muži sedí u ohně a vyprávějí dětem příběhy o větru a o hvězdách.',
  'slavic/slovak': 'Starý rybár býva v malom dome pri mori. Každé ráno vypije pohár vody, zje chlieb so soľou a ide so svojím bratom do prístavu. V zime sú noci dlhé a studené a obaja muži sedia pri ohni a rozprávajú deťom príbehy o vetre a o hviezdach.',
};

const CATALAN = 'El vell pescador viu en una casa petita prop del mar. Cada matí beu un got d’aigua, menja pa amb sal i va al port amb el seu germà.';

/**
 * @param {string} field
 * @param {string} text
 * @returns {Part} Without a name, it is shown as typed.
 */
const part = (field, text, name = '') => ({ field, name, text, content: new Blob([text]) });

/** @param {string} field */
const tales = (field) => Object.entries(TALE).map(([name, text]) => part(field, text, name));

export const compareExample = () => ({
  parts: [part('x', TALE['germanic/english']), part('y', TALE['germanic/english'].replace('small house', 'wooden hut').replace('his brother', 'his neighbour'))],
});

export const explainExample = () => ({ parts: [part('x', 'drdobbs')], options: { window: '14', lookahead: '3' } });

export const manyExample = () => ({ parts: tales('files') });

export const searchExample = () => ({ parts: [part('files', CATALAN), ...tales('corpus_files')] });

/** The tales' words in a fixed disorder, past gzip's window and a small block, and yet short enough for a command line. */
export function sweepExample() {
  const words = Object.values(TALE).join(' ').split(' ');
  let state = 1;
  const shuffled = Array.from({ length: 18_000 }, () => words[(state = state * 48271 % 0x7fffffff) % words.length]);
  return { parts: [part('files', shuffled.join(' '), 'shuffled.txt')], options: { codec: 'mix,gzip,bzip2:1' } };
}
