"""Everyday facts from which the easy and middling questions are drawn."""


def pairs(text: str) -> dict[str, str]:
    return dict(pair.strip().split(": ") for pair in text.split(","))


KINDS = {
    "an animal": """horse cow dog cat lion tiger elephant monkey zebra giraffe wolf fox sheep goat
        pig rabbit deer camel donkey kangaroo panda squirrel otter leopard gorilla""",
    "a fruit": """apple banana pear grape mango melon pineapple strawberry raspberry papaya fig
        watermelon blueberry grapefruit guava nectarine blackberry tangerine cranberry lychee""",
    "a color": """red blue green yellow purple pink brown black white gray crimson scarlet beige
        maroon magenta indigo cyan turquoise mauve violet""",
    "a vehicle": """car bus truck train bicycle motorcycle tractor van taxi tram scooter ambulance
        helicopter airplane boat ship jeep limousine submarine ferry""",
    "a piece of clothing": """shirt coat jacket dress skirt sweater sock scarf glove hat blouse
        vest cardigan raincoat robe gown jeans trousers shorts pajamas""",
    "a piece of furniture": """chair table sofa bed desk stool bench wardrobe bookcase dresser
        cabinet couch armchair cupboard nightstand crib recliner futon sideboard shelf""",
    "a musical instrument": """piano guitar violin flute trumpet drum cello harp clarinet saxophone
        trombone tuba oboe banjo accordion harmonica ukulele xylophone bassoon mandolin""",
    "a part of the body": """arm leg knee elbow shoulder ankle wrist finger toe nose ear eye mouth
        neck chin thumb hip heel forehead tongue""",
    "a sport": """soccer tennis golf hockey baseball basketball volleyball rugby boxing swimming
        skiing cycling badminton wrestling rowing archery surfing judo karate softball""",
    "a job": """doctor teacher nurse lawyer farmer pilot chef dentist plumber engineer baker
        carpenter accountant architect firefighter librarian mechanic waiter tailor journalist""",
    "a country": """france germany spain italy japan brazil canada mexico india egypt kenya peru
        norway sweden poland greece australia russia portugal vietnam argentina ireland nigeria
        thailand finland""".title(),
    "a tool": """hammer screwdriver wrench pliers saw drill chisel shovel rake axe crowbar mallet
        trowel spade hoe scissors clamp hatchet pickaxe hacksaw""",
    "a drink": """water milk tea coffee juice beer wine lemonade soda cider cocoa whiskey vodka
        champagne espresso milkshake smoothie cola rum latte""",
    "a feeling": """joy anger fear sadness love pride shame envy hope guilt jealousy happiness grief
        anxiety boredom disgust loneliness excitement gratitude sorrow""",
    "a building": """castle church hospital school museum library palace temple factory hotel barn
        cottage mosque skyscraper warehouse cathedral prison theater mansion lighthouse""",
}

CAPITALS = pairs("""
    Albania: Tirana, Algeria: Algiers, Angola: Luanda, Armenia: Yerevan, Australia: Canberra,
    Azerbaijan: Baku, Bahrain: Manama, Bangladesh: Dhaka, Belarus: Minsk, Belize: Belmopan,
    Bhutan: Thimphu, Botswana: Gaborone, Bulgaria: Sofia, Burkina Faso: Ouagadougou,
    Cambodia: Phnom Penh, Canada: Ottawa, Croatia: Zagreb, Cyprus: Nicosia, Dominica: Roseau,
    Ecuador: Quito, Eritrea: Asmara, Estonia: Tallinn, Ethiopia: Addis Ababa, Fiji: Suva,
    Gabon: Libreville, Gambia: Banjul, Ghana: Accra, Guinea: Conakry, Guyana: Georgetown,
    Honduras: Tegucigalpa, Jamaica: Kingston, Jordan: Amman, Kyrgyzstan: Bishkek, Laos: Vientiane,
    Latvia: Riga, Lebanon: Beirut, Lesotho: Maseru, Liberia: Monrovia, Libya: Tripoli,
    Liechtenstein: Vaduz, Lithuania: Vilnius, Madagascar: Antananarivo, Malawi: Lilongwe,
    Mali: Bamako, Malta: Valletta, Mauritania: Nouakchott, Mauritius: Port Louis,
    Moldova: Chisinau, Mongolia: Ulaanbaatar, Montenegro: Podgorica, Morocco: Rabat,
    Mozambique: Maputo, Namibia: Windhoek, Nepal: Kathmandu, Nicaragua: Managua, Niger: Niamey,
    Nigeria: Abuja, North Macedonia: Skopje, Oman: Muscat, Pakistan: Islamabad, Qatar: Doha,
    Romania: Bucharest, Rwanda: Kigali, Samoa: Apia, Senegal: Dakar, Serbia: Belgrade,
    Sierra Leone: Freetown, Slovakia: Bratislava, Slovenia: Ljubljana, Somalia: Mogadishu,
    South Sudan: Juba, Suriname: Paramaribo, Tajikistan: Dushanbe, Tanzania: Dodoma,
    Turkmenistan: Ashgabat, Uganda: Kampala, Uruguay: Montevideo, Uzbekistan: Tashkent,
    Zambia: Lusaka, Zimbabwe: Harare""")

ELEMENTS = """hydrogen helium lithium beryllium boron carbon nitrogen oxygen fluorine neon sodium
    magnesium aluminum silicon phosphorus sulfur chlorine argon potassium calcium scandium titanium
    vanadium chromium manganese iron cobalt nickel copper zinc gallium germanium arsenic selenium
    bromine krypton rubidium strontium yttrium zirconium niobium molybdenum technetium ruthenium
    rhodium palladium silver cadmium indium tin antimony tellurium iodine xenon cesium barium"""
"""In order of atomic number."""
