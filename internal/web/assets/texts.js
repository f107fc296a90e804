// The texts of the examples.

/** @param {string} lines Are joined into one. */
const prose = (lines) => lines.trim().replace(/\s+/g, ' ');

/** One tale, under the name of each language's branch. */
export const TALE = {
  'germanic/english': prose(`
    The old fisherman lives in a small house by the sea. Every morning he drinks a glass of water, eats bread with
    salt and goes to the harbour with his brother. In winter the nights are long and cold, and the two men sit by
    the fire and tell the children stories of the wind and the stars.`),
  'germanic/german': prose(`
    Der alte Fischer wohnt in einem kleinen Haus am Meer. Jeden Morgen trinkt er ein Glas Wasser, isst Brot mit Salz
    und geht mit seinem Bruder zum Hafen. Im Winter sind die Nächte lang und kalt, und die zwei Männer sitzen am
    Feuer und erzählen den Kindern Geschichten vom Wind und von den Sternen.`),
  'germanic/dutch': prose(`
    De oude visser woont in een klein huis aan de zee. Elke morgen drinkt hij een glas water, eet brood met zout en
    gaat met zijn broer naar de haven. In de winter zijn de nachten lang en koud, en de twee mannen zitten bij het
    vuur en vertellen de kinderen verhalen over de wind en de sterren.`),
  'germanic/danish': prose(`
    Den gamle fisker bor i et lille hus ved havet. Hver morgen drikker han et glas vand, spiser brød med salt og går
    til havnen med sin bror. Om vinteren er nætterne lange og kolde, og de to mænd sidder ved ilden og fortæller
    børnene historier om vinden og stjernerne.`),
  'germanic/swedish': prose(`
    Den gamle fiskaren bor i ett litet hus vid havet. Varje morgon dricker han ett glas vatten, äter bröd med salt
    och går till hamnen med sin bror. På vintern är nätterna långa och kalla, och de två männen sitter vid elden och
    berättar historier för barnen om vinden och stjärnorna.`),
  'romance/spanish': prose(`
    El viejo pescador vive en una casa pequeña junto al mar. Cada mañana bebe un vaso de agua, come pan con sal y va
    al puerto con su hermano. En invierno las noches son largas y frías, y los dos hombres se sientan junto al fuego
    y cuentan a los niños historias del viento y de las estrellas.`),
  'romance/portuguese': prose(`
    O velho pescador vive numa casa pequena junto ao mar. Todas as manhãs bebe um copo de água, come pão com sal e
    vai ao porto com o seu irmão. No inverno as noites são longas e frias, e os dois homens sentam-se junto ao fogo
    e contam às crianças histórias do vento e das estrelas.`),
  'romance/italian': prose(`
    Il vecchio pescatore vive in una piccola casa vicino al mare. Ogni mattina beve un bicchiere d'acqua, mangia
    pane con sale e va al porto con suo fratello. In inverno le notti sono lunghe e fredde, e i due uomini siedono
    accanto al fuoco e raccontano ai bambini storie del vento e delle stelle.`),
  'romance/french': prose(`
    Le vieux pêcheur vit dans une petite maison près de la mer. Chaque matin il boit un verre d'eau, mange du pain
    avec du sel et va au port avec son frère. En hiver les nuits sont longues et froides, et les deux hommes
    s'assoient près du feu et racontent aux enfants des histoires du vent et des étoiles.`),
  'slavic/polish': prose(`
    Stary rybak mieszka w małym domu nad morzem. Każdego ranka pije szklankę wody, je chleb z solą i idzie ze swoim
    bratem do portu. Zimą noce są długie i zimne, a dwaj mężczyźni siedzą przy ogniu i opowiadają dzieciom historie
    o wietrze i o gwiazdach.`),
  'slavic/czech': prose(`
    Starý rybář bydlí v malém domě u moře. Každé ráno vypije sklenici vody, sní chléb se solí a jde se svým bratrem
    do přístavu. V zimě jsou noci dlouhé a studené a oba muži sedí u ohně a vyprávějí dětem příběhy o větru a o
    hvězdách.`),
  'slavic/slovak': prose(`
    Starý rybár býva v malom dome pri mori. Každé ráno vypije pohár vody, zje chlieb so soľou a ide so svojím bratom
    do prístavu. V zime sú noci dlhé a studené a obaja muži sedia pri ohni a rozprávajú deťom príbehy o vetre a o
    hviezdach.`),
};

export const CATALAN = prose(`
  El vell pescador viu en una casa petita prop del mar. Cada matí beu un got d’aigua, menja pa amb sal i va al port
  amb el seu germà.`);

export const ASSIGNMENT = prose(`
  Earth science, homework 3. Explain in your own words why there are tides, and why they differ from day to day or
  from place to place. Write one paragraph, use no formulas, and hand it in by Friday. You may discuss the question
  with others, but what you write must be your own.`);

/** Answers to the assignment. Two of them are copied. */
export const ESSAYS = {
  'ada.txt': prose(`
    The Moon pulls on every part of the Earth, but it pulls hardest on the side that faces it and least on the side
    that faces away. The oceans are therefore stretched into two bulges, and a harbour passes through both of them
    as the planet turns, which gives it two high tides in a little more than a day. People often find the second
    bulge surprising, since nothing seems to pull the water there. When the Sun and the Moon stand in one line their
    effects add up, and we get the spring tides that flood the salt marshes twice a month. The shape of a coast
    matters as much as the sky does: a long, narrowing bay can pile the water up to the height of a house, while an
    enclosed sea hardly stirs. That is why a tide table is good for one port only.`),
  'ben.txt': prose(`
    I have always liked the beach, so I chose this topic. The Moon pulls on every part of the Earth, but it pulls
    most strongly on the side that faces it and least on the side that faces away. The oceans are therefore
    stretched into two bulges, and a port passes through both of them as the planet turns, which gives it two high
    tides in a little more than a day. The shape of a coast matters as much as the sky does: a long, narrowing bay
    can pile the water up to the height of a building, while an enclosed sea hardly stirs. My uncle, who keeps a
    boat, checks the times every morning. When the Sun and the Moon stand in one line their effects add up, and we
    get the spring tides that flood the salt marshes twice a month.`),
  'cleo.txt': prose(`
    Newton was the first to explain why the sea rises and falls. Gravity weakens with distance, so near water is
    drawn towards our satellite more than the solid globe is, and far water is left behind. Because the Moon moves
    on along its orbit, high water comes about fifty minutes later each day. Friction between the moving seas and
    the sea bed slowly brakes our rotation, and days were shorter when the first corals grew.`),
  'dev.txt': prose(`
    Anyone who has left a towel too close to the waves knows that the shoreline moves. Behind this is a tug of war
    among three bodies. Our star is enormous but very remote, and its share of the work is less than half of the
    lunar one. At quarter moons the two work at right angles, and the range is small: sailors call these neaps.
    Crabs, mussels and wading birds all keep their timetable by this rhythm.`),
  'eli.txt': prose(`
    Newton was the first to explain why the sea rises and falls. Gravity gets weaker with distance, so near water is
    drawn towards the Moon more than the solid globe is, and far water is left behind. Because the Moon moves on
    along its orbit, high water comes about fifty minutes later every day. Friction between the moving seas and the
    sea bed slowly brakes our rotation, and days were shorter when the first corals grew.`),
  'fay.txt': prose(`
    Imagine carrying a shallow pan of soup across a kitchen. If your steps match the sloshing, it spills. Ocean
    basins behave like that pan, and the heavens supply the steps. Each basin has a point around which the wave
    circles, where the level barely changes at all. Engineers now put turbines in narrow straits to harvest the
    current, whose strength can be predicted years ahead, unlike the wind's.`),
};
